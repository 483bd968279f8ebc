"""Ports with a planted mistake each, and ports in which an innocent step must not be blamed."""

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)
from sklearn.svm import SVC

from wekabridge import WekaClassifier, WekaFilter, compare, crosscheck, read_arff
from wekabridge.evaluation.predictions import agreement
from wekabridge.report.crosscheck import summary_lines

from support.helpers import LOANS, cli

NUMBERS, LABELS = ["income", "debt_ratio", "years_employed"], ["purpose", "home"]
FRAME = read_arff(LOANS).frame
COMPLETE = FRAME.dropna().reset_index(drop=True)
NUMERIC = COMPLETE[[*NUMBERS, "outcome"]]
BINNED = "weka:FilteredClassifier -F weka.filters.{}.attribute.Discretize -W NaiveBayes"


def port(learner, scaler=None, *, imputer=None, encoder=None, numbers=NUMBERS):
    """As WEKA prepares the data for its Logistic, SMO and IBk, but for what is given."""
    steps = make_pipeline(imputer or SimpleImputer(), scaler or MinMaxScaler())
    encoder = encoder or OneHotEncoder(drop="if_binary", handle_unknown="ignore")
    return make_pipeline(make_column_transformer((steps, numbers), (encoder, LABELS)), learner)


def logistic(**settings):
    return LogisticRegression(**{"C": 5e7, "tol": 1e-8, "max_iter": 10000} | settings)


def binned_bayes(**settings):
    bins = KBinsDiscretizer(encode="ordinal", quantile_method="averaged_inverted_cdf", **settings)
    return make_pipeline(bins, CategoricalNB(min_categories=10))


def changed(model, code):
    names = {"model": model}
    exec(code, names)
    return names["model"]


PLANTED = {
    "penalty": (FRAME, "weka:Logistic", port(logistic(C=1.0)), "setting", "C=1.0"),
    "class weights": (FRAME, "weka:Logistic", port(logistic(class_weight="balanced")), "setting", "class_weight"),
    "ordinal codes": (FRAME, "weka:Logistic", port(logistic(), encoder=OrdinalEncoder()), "encoding", "ordinal"),
    "lost column": (FRAME, "weka:Logistic", port(logistic(), numbers=NUMBERS[::2]), "dropped-columns", "debt_ratio"),
    "zeros": (
        FRAME,
        "weka:Logistic",
        port(logistic(), imputer=SimpleImputer(strategy="constant")),
        "imputation",
        "con",
    ),
    "kernel": (FRAME, "weka:SMO", port(SVC()), "setting", "kernel='rbf'"),
    "complexity": (FRAME, "weka:SMO -C 10", port(SVC(kernel="linear")), "setting", "C=1.0"),
    "neighbours": (
        NUMERIC,
        "weka:IBk",
        make_pipeline(MinMaxScaler(), KNeighborsClassifier()),
        "setting",
        "neighbors=5",
    ),
    "no scaling": (NUMERIC, "weka:IBk", KNeighborsClassifier(1), "scaling", "no scaling"),
    "other scaling": (COMPLETE, "weka:IBk", port(KNeighborsClassifier(1), StandardScaler()), "scaling", "Standard"),
    "search": (
        NUMERIC,
        "weka:IBk",
        GridSearchCV(
            make_pipeline(MinMaxScaler(), KNeighborsClassifier()), {"kneighborsclassifier__n_neighbors": [9]}, cv=2
        ),
        "setting",
        "search chooses n_neighbors",
    ),
    "stumps": (
        NUMERIC,
        "weka:RandomForest -I 15",
        RandomForestClassifier(15, criterion="entropy", max_depth=1),
        "setting",
        "max_depth=1",
    ),
    "32 bits": (
        NUMERIC.assign(debt_ratio=NUMERIC["debt_ratio"] + 2**24),
        "weka:IBk",
        make_pipeline(FunctionTransformer(lambda X: X.astype(np.float32)), MinMaxScaler(), KNeighborsClassifier(1)),
        "precision",
        "32-bit",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("data", "reference", "model", "kind", "words"), PLANTED.values(), ids=PLANTED)
def test_the_planted_mistake_is_named_first_and_the_code_mends_it(data, reference, model, kind, words):
    found = crosscheck(data, reference, model, folds=2)
    first = found.causes[0]
    assert (first.kind, words in first.what, bool(first.remedy)) == (kind, True, True)
    assert found.comparison.results[0].value("accuracy") + sum(step.gap for step in found.steps) == pytest.approx(
        found.comparison.results[1].value("accuracy")
    )
    mended = compare(data, [reference, changed(clone(model), found.changes.code)], folds=2)
    assert agreement(*(result.predictions for result in mended.results)) == found.changes.agreement > found.agreement


def test_a_kernel_and_its_scaling_are_both_found():
    found = crosscheck(FRAME, "weka:SMO", port(SVC(), StandardScaler()), folds=2)
    assert {"setting", "scaling"} <= {step.kind for step in found.causes}
    assert found.changes.agreement > 0.99


def test_a_scaler_before_a_forest_is_not_blamed():
    found = crosscheck(FRAME, "weka:RandomForest -I 15", port(RandomForestClassifier(15)), folds=2)
    assert found.floor.reference.fewest_rows > 0 and found.floor.port.fewest_rows > 0
    text = "\n".join(summary_lines(found))
    assert "MinMaxScaler" not in text
    assert text.index("The floor") < text.index("Accuracy")


def test_another_seed_is_no_cause():
    found = crosscheck(FRAME, "weka:RandomForest -I 15", "weka:RandomForest -I 15 -S 2", folds=2)
    assert (found.causes, found.changes, [step.kind for step in found.steps]) == ([], None, ["chance"])


@pytest.mark.parametrize("kind", ["supervised", "unsupervised"])
def test_bins_are_matched_with_wekas_and_not_removed(kind):
    found = crosscheck(NUMERIC, BINNED.format(kind), binned_bayes(), folds=2)
    assert found.causes[0].kind == "discretisation"
    assert "passthrough" not in found.changes.code
    assert found.changes.agreement > max(found.agreement, 0.95)


def test_a_port_that_does_the_work_of_a_filter_gets_the_unfiltered_rows():
    found = crosscheck(NUMERIC, "weka:NaiveBayes", binned_bayes(), filters="unsupervised.attribute.Discretize", folds=2)
    assert found.causes[0].kind == "discretisation"


@pytest.mark.parametrize("sampler", ["SMOTE", "supervised.instance.Resample -B 1"])
def test_weka_resamples_before_the_folds_and_the_port_inside(sampler):
    model = make_sampling_pipeline(RandomOverSampler(random_state=1), WekaClassifier("J48", "-U"))
    found = crosscheck(NUMERIC, "weka:J48 -U", model, filters=[sampler], folds=2)
    (cause,) = found.causes
    assert cause.kind == "resampling" and "before the folds" in cause.what
    assert cause.value == compare(NUMERIC, [model], folds=2).results[0].value("accuracy")
    assert found.changes.agreement == 1


def test_the_port_resamples_before_the_folds_and_weka_inside():
    reference, sampler = (
        "weka:FilteredClassifier -F weka.filters.supervised.instance.Resample -W IBk",
        "supervised.instance.Resample",
    )
    found = crosscheck(NUMERIC, reference, WekaClassifier("IBk"), port_sampler=WekaFilter(sampler), folds=2)
    assert found.causes[0].kind == "resampling" and found.causes[0].gap > 0.05
    assert found.causes[0].remedy == "Move it into the pipeline."


def test_the_output_ends_with_the_code():
    arguments = "crosscheck", LOANS, "weka:J48", "weka:J48 -M 40", "--folds", 2
    assert cli(*arguments).out.rstrip().endswith("model.set_params(min_num_obj=2)")
    assert cli(*arguments, "--json").json["changes"] == {"code": "model.set_params(min_num_obj=2)", "agreement": 1}
    cli(*arguments, "--port-sampler", "py:sklearn.svm:SVC").refused("--port-sampler takes a sampler")
