"""`replicate` on published tables. The figures come from WEKA's command line or from `compare`."""

import re
from functools import cache

import pytest

from wekabridge import compare, replicate, run_study
from wekabridge.evaluation.splits import Resampling
from wekabridge.replication.chance import chance_of_hits
from wekabridge.replication.clues import Clues
from wekabridge.replication.recipes import Protocol

from support.helpers import cli, written
from support.weka_command import run_weka

LOANS, STUDENTS = "arff_samples/loans.arff", "arff_samples/students.arff"
QUICK = ("OneR", "NaiveBayes", "J48", "REPTree")


@cache
def accuracies(data=LOANS, schemes=QUICK, **protocol):
    results = compare(data, [f"weka:{scheme}" for scheme in schemes], **protocol).results
    return {s: 100 * r.scores.pooled["accuracy"] for s, r in zip(schemes, results, strict=True)}


def claims(folder, rows, columns="learner,measure,claimed"):
    return written(folder / "claims.csv", "\n".join([columns, *rows]))


def table(folder, figures):
    return claims(folder, [f"{scheme},accuracy,{figure:.2f}" for scheme, figure in figures.items()])


def verdicts(audit):
    return [claim.verdict for claim in audit.claims]


def test_figures_of_wekas_command_line_replicate_at_the_first_try(tmp_path):
    text = run_weka("weka.classifiers.trees.J48", "-t", LOANS).partition("Stratified cross-validation")[2]
    titles = {
        "accuracy": r"Correctly Classified Instances +\d+",
        "error": r"Incorrectly Classified Instances +\d+",
        "incorrect": "Incorrectly Classified Instances",
        "kappa": "Kappa statistic",
        "rmse": "Root mean squared error",
        "rae": "Relative absolute error",
    }
    rows = [f"J48,{measure},{re.search(title + r' +([0-9.]+)', text)[1]}" for measure, title in titles.items()]
    done = cli("replicate", claims(tmp_path, rows), "--data", LOANS, "--json")
    assert done.json["protocol"] == "10-fold cross-validation, seed 1; WEKA 3.9.7"
    assert done.json["tries"] == 1
    assert [(claim["data"], claim["verdict"]) for claim in done.json["claims"]] == [("loans", "replicated")] * 6


@pytest.mark.parametrize(
    ("hidden", "named"),
    [
        ({"seed": 3}, Resampling(seed=3)),
        ({"split": 70}, Resampling("split", percent=70)),
        ({"on_train": True}, Resampling("train")),
    ],
)
def test_a_hidden_protocol_is_found_and_named(tmp_path, hidden, named):
    audit = replicate(table(tmp_path, accuracies(**hidden)), LOANS)
    assert verdicts(audit) == ["replicated"] * 4
    assert audit.protocol.resampling == named


def test_a_lone_equal_figure_under_a_searched_protocol_is_inconclusive(tmp_path):
    audit = replicate(table(tmp_path, {"J48": accuracies(seed=3)["J48"]}), LOANS)
    assert (verdicts(audit), audit.protocol) == (["inconclusive"], None)
    assert "chance" in audit.claims[0].causes[0]


def test_zero_r_is_no_evidence_but_replicates_with_the_others(tmp_path):
    assert verdicts(replicate(table(tmp_path, {"ZeroR": 63}), LOANS)) == ["inconclusive"]
    assert verdicts(replicate(table(tmp_path, {"ZeroR": 63} | accuracies()), LOANS)) == ["replicated"] * 5


def test_a_figure_of_another_seed_is_plausible_and_a_far_one_differs(tmp_path):
    figures = {"ZeroR": 63, "DecisionStump": 50} | accuracies() | {"J48": accuracies(seed=3)["J48"]}
    by_learner = {claim.learner: claim for claim in replicate(table(tmp_path, figures), LOANS, weka="3.9.7").claims}
    assert by_learner["J48"].verdict == "plausible"
    assert by_learner["DecisionStump"].verdict == "differs"
    assert by_learner["DecisionStump"].distance == pytest.approx(
        50 - accuracies(schemes=("DecisionStump",))["DecisionStump"]
    )


def test_an_ambiguous_name_takes_the_scheme_that_gives_its_figure(tmp_path):
    rows = [f"{scheme},accuracy,{figure:.2f}," for scheme, figure in accuracies().items() if scheme != "REPTree"]
    rows.append(f"Tree,accuracy,{accuracies()['REPTree']:.2f},DecisionStump | REPTree")
    last = replicate(claims(tmp_path, rows, "learner,measure,claimed,scheme"), LOANS).claims[-1]
    assert (last.verdict, last.scheme) == ("replicated", "REPTree")
    assert "DecisionStump" in last.causes[0]


def test_names_are_paired_with_files_and_a_name_without_one_is_not_run(tmp_path):
    rows = [f"Loans data,{scheme},accuracy,{figure:.2f}" for scheme, figure in accuracies().items()]
    rows += [f"STUDENTS,J48,accuracy,{accuracies(STUDENTS, ('J48',))['J48']:.2f}", "Sonar,J48,accuracy,71.15"]
    audit = replicate(claims(tmp_path, rows, "data,learner,measure,claimed"), "arff_samples")
    assert verdicts(audit) == ["replicated"] * 5 + ["not-run"]
    assert "Sonar" in audit.claims[-1].causes[0]


def test_filters_apply_to_the_data(tmp_path):
    filters = ("unsupervised.attribute.Discretize -B 3",)
    audit = replicate(table(tmp_path, accuracies(filters=filters)), LOANS, filters=filters)
    assert verdicts(audit) == ["replicated"] * 4


def test_the_filters_are_those_of_the_release_so_that_the_study_repeats_the_table(tmp_path):
    filters = ("supervised.instance.Resample",)
    figures = accuracies(filters=filters, weka="3.6.14")
    assert figures != accuracies(filters=filters)
    audit = replicate(table(tmp_path, figures), LOANS, filters=filters, out=tmp_path / "out")
    assert (verdicts(audit), audit.protocol.weka) == (["replicated"] * 4, "3.6.14")
    repeated = run_study(audit.study, tmp_path / "results").scores["accuracy"]
    assert (100 * repeated).tolist() == pytest.approx(list(figures.values()))


def test_a_seed_does_not_rule_out_a_split_in_file_order(tmp_path):
    audit = replicate(table(tmp_path, accuracies(split=70, split_order="preserved")), LOANS, seed=1)
    assert (verdicts(audit), audit.protocol.resampling.order) == (["replicated"] * 4, "preserved")


def test_a_scheme_that_names_a_file_is_not_run(tmp_path):
    row = f"Mine,accuracy,70.00,weka.classifiers.misc.SerializedClassifier -model {tmp_path / 'mine.model'}"
    (claim,) = replicate(claims(tmp_path, [row], "learner,measure,claimed,scheme"), LOANS).claims
    assert (claim.verdict, claim.found) == ("not-run", None)
    assert "SerializedClassifier" in claim.causes[0]


def test_a_spent_budget_says_what_was_not_tried(tmp_path):
    audit = replicate(table(tmp_path, {"J48": 70.5}), LOANS, budget=1e-6)
    assert verdicts(audit) == ["not-run"]
    assert audit.not_tried == ["J48, for lack of time. Raise `budget`."]
    cli("replicate", audit.roots[0], "--data", LOANS, "--budget", "0").refused("--budget")


def test_a_count_of_results_fixes_the_repeats():
    fifty, hundred = (Clues.certain("the table", {"results": count}) for count in (50, 100))
    assert Protocol(Resampling(folds=5)).under(fifty) == Protocol(Resampling(folds=5, repeats=10), True)
    assert Protocol().under(hundred) == Protocol(Resampling(repeats=10), True)


def test_a_single_result_of_the_experimenter_may_be_of_a_stratified_split(tmp_path):
    figures = accuracies(split=66, split_order="stratified")
    rows = [f"{scheme},accuracy,{figure:.2f},1" for scheme, figure in figures.items()]
    audit = replicate(claims(tmp_path, rows, "learner,measure,claimed,results"), LOANS)
    assert verdicts(audit) == ["replicated"] * 4
    assert audit.protocol.resampling == Resampling("split", order="stratified")


def test_each_label_is_a_run_and_names_its_test_set(tmp_path):
    figures = accuracies(schemes=("J48",), test=LOANS) | {"Mine": 70, "Yours": 71}
    audit = replicate(table(tmp_path, figures), LOANS, test=LOANS)
    assert [[claim.learner for claim in run.claims] for run in audit] == [["J48"], ["Mine"], ["Yours"]]
    assert str(audit[0].test) == audit[0].repeat["test"] == LOANS


def test_the_chance_of_hits_is_that_of_a_hand_calculation():
    assert chance_of_hits([0.5, 0.5, 0.1], 2) == pytest.approx(0.25 + 0.5 * 0.1)
