import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekabridge import WekaClassifier, WekaKFold, crosscheck, read_arff
from wekabridge.crosschecks.reference import native_estimator
from wekabridge.testing import assert_same_predictions

from support.helpers import LOANS, STUDENTS, cli, written
from support.weka_command import run_weka

NUMBERS, LABELS = ["income", "debt_ratio", "years_employed"], ["purpose", "home"]


def j48_after(*branches, remainder="passthrough"):
    columns = make_column_transformer(*branches, remainder=remainder, verbose_feature_names_out=False)
    return make_pipeline(columns.set_output(transform="pandas"), WekaClassifier())


class SwappedColumns(WekaClassifier):
    def predict_proba(self, X):
        return self.declared_proba(X)


class SwappedLabels(SwappedColumns):
    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def usual_port():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer((numbers, NUMBERS), (OneHotEncoder(handle_unknown="ignore"), LABELS))
    return make_pipeline(columns, DecisionTreeClassifier(criterion="entropy", random_state=1))


FAULTS = [
    ("imputation", "income", j48_after((SimpleImputer(), NUMBERS)), {}),
    ("encoding", "ordinal", j48_after((OrdinalEncoder(), LABELS)), {}),
    ("encoding", "indicator", j48_after((OneHotEncoder(sparse_output=False), LABELS)), {}),
    ("dropped-columns", "debt_ratio", j48_after(("drop", ["debt_ratio"])), {}),
    ("dropped-columns", "income", make_pipeline(FunctionTransformer(lambda X: X.iloc[:, 1:]), WekaClassifier()), {}),
    ("resampling", "RandomUnderSampler", make_sampling_pipeline(RandomUnderSampler(), WekaClassifier()), {}),
    ("pruning", "J48 prunes", WekaClassifier("J48", "-U"), {}),
    ("pruning", "J48 prunes", "weka:J48 -U", {}),
    ("swapped-classes", "answers", SwappedLabels(), {}),
    ("swapped-classes", "probability", SwappedColumns(), {}),
    ("setting", "min_num_obj=40", WekaClassifier(min_num_obj=40), {}),
    ("learner", "equal input", WekaClassifier("OneR"), {}),
    ("folds", "KFold", WekaClassifier(), {"port_cv": KFold(5, shuffle=True, random_state=1)}),
    ("averaging", "macro", WekaClassifier(), {"measure": "f_measure", "port_average": "macro"}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "words", "port", "options"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_planted_fault_is_named_first(kind, words, port, options):
    first = crosscheck(LOANS, "weka:J48", port, **options).causes[0]
    assert first.kind == kind
    assert words in first.what


@pytest.mark.parametrize(
    "port", [WekaClassifier("J48"), "weka:J48", make_pipeline(FunctionTransformer(), WekaClassifier())]
)
def test_an_identical_port_has_no_cause(port):
    found = crosscheck(LOANS, "weka:J48", port, port_cv=WekaKFold())
    assert (found.agreement, found.passed, found.probability_difference, found.causes) == (1, True, 0, [])
    assert_same_predictions(LOANS, "weka:J48", port)


@pytest.mark.parametrize(
    ("measure", "scoring", "average"), [("accuracy", "accuracy", None), ("f_measure", "f1_macro", "fold-mean,macro")]
)
def test_the_steps_lead_to_the_ports_own_score(measure, scoring, average):
    data = read_arff(LOANS)
    found = crosscheck(
        data, "weka:J48 -C 0.25", usual_port(), port_cv=7, port_average=average, measure=measure, folds=3
    )
    own = cross_val_score(usual_port(), data.X, data.y, cv=7, scoring=scoring).mean()
    assert found.comparison.results[0].value(measure) + sum(step.gap for step in found.steps) == pytest.approx(own)
    assert {"imputation", "encoding", "pruning", "learner", "folds", "averaging"} <= {step.kind for step in found.steps}
    assert len(found.seed_values) == 10
    assert found.disagreements["income"].equals(data.X["income"][found.disagreements.index])


def test_a_listing_as_the_reference(tmp_path):
    path = written(tmp_path / "p.txt", run_weka("weka.classifiers.trees.J48", "-t", STUDENTS, "-p", 0, "-distribution"))
    assert crosscheck(STUDENTS, path, WekaClassifier()).causes == []
    assert crosscheck(STUDENTS, path, "sklearn:J48").causes[0].kind == "learner"


@pytest.mark.parametrize(("seed", "folds"), [(2, 10), (7, 5), (42, 10)])
def test_the_seed_of_a_listing_is_found(tmp_path, seed, folds):
    listing = run_weka("weka.classifiers.trees.J48", "-t", LOANS, "-p", 0, "-s", seed, "-x", folds)
    path = written(tmp_path / "p.txt", listing)
    done = cli("crosscheck", LOANS, path, "native:J48", "--folds", folds)
    assert done.code == 0
    assert f"The listing was made with seed {seed}," in done.out
    other = crosscheck(LOANS, path, "sklearn:NaiveBayes", folds=folds)
    assert (other.listing_seed, other.causes[0].kind) == (seed, "learner")


def test_a_sampler_between_other_steps():
    columns, tree = (step for _, step in usual_port().steps)
    found = crosscheck(LOANS, "weka:J48", make_sampling_pipeline(columns, SMOTE(), StandardScaler(), tree), folds=3)
    # SMOTE makes this port differ from itself as much as from WEKA, so what is left is chance.
    assert {"encoding", "resampling", "chance"} <= {step.kind for step in found.steps}
    assert "chance" not in [step.kind for step in found.causes]


@pytest.mark.parametrize("port", ["sklearn:J48", DecisionTreeClassifier()])
def test_32_bit_floats_are_named(port):
    # Near 2**33, 32-bit floats lie 1,024 apart, so all these serial numbers become one.
    frame = pd.DataFrame({"serial": [2**33 + row for row in range(60)], "batch": ["old"] * 30 + ["new"] * 30})
    first = crosscheck(frame, "weka:J48", port).causes[0]
    assert (first.kind, first.value) == ("precision", 0.5)
    assert "32-bit floats" in first.what


def test_the_gate():
    arguments = "crosscheck", LOANS, "weka:J48", "weka:J48 -M 5", "--split", 66
    done = cli(*arguments, "--json")
    assert (done.code, done.json["passed"], done.json["test"]["name"]) == (1, False, "McNemar's exact test")
    assert len(done.json["disagreements"]) == round(204 * (1 - done.json["agreement"]))
    assert cli(*arguments, "--min-agreement", 0.5).code == 0
    cli(*arguments, "--min-agreement", 95).refused("0.95")
    with pytest.raises(AssertionError, match="prunes"):
        assert_same_predictions(LOANS, "weka:J48", "weka:J48 -U")


def test_a_native_learner_is_offered_only_if_the_learner_inside_it_has_one():
    assert native_estimator("Bagging", "-W weka.classifiers.trees.J48", "classification") is not None
    assert native_estimator("Bagging", "-W weka.classifiers.lazy.KStar", "classification") is None
