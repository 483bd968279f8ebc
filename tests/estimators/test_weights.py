"""Row weights and unclassified rows on the scikit-learn side."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekabridge import DataError, Dataset, Scorer, WekabridgeError, WekaClassifier, WekaKFold, compare, read_arff
from wekabridge.trees import Id3Classifier, J48Classifier

from support.helpers import KILNS, random_arff, written

# The rare class has 4 rows of weight 5 against 8 of weight 1, so it holds 20 of 28.
HEAVY = Dataset.from_frame(pd.DataFrame({"x": np.arange(12.0), "c": list("aab" * 4)}), weights=[1, 1, 5] * 4)


@pytest.fixture
def weighted(tmp_path):
    return read_arff(written(tmp_path / "d.arff", random_arff(2, weights=True, missing=0.1)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scoring", [None, Scorer("accuracy")])
@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier("J48"),
        J48Classifier(),
        make_pipeline(FunctionTransformer(lambda X: pd.DataFrame({n: X[n].array for n in X})), J48Classifier()),
    ],
)
def test_rows_bring_their_weights_through_cross_validation(weighted, model, scoring):
    found = cross_val_score(model, weighted.X, weighted.y, cv=WekaKFold(3), scoring=scoring)
    assert found == pytest.approx(compare(weighted, "weka:J48", folds=3).folds["accuracy"].to_numpy())


def test_x_or_y_alone_is_enough_and_sample_weight_overrides_them():
    X, y = HEAVY.X, HEAVY.y
    for rows in ((X, y.to_numpy()), (X.to_numpy(), y), (X[::-1], y[::-1])):
        assert WekaClassifier("ZeroR").fit(*rows).score(*rows) == pytest.approx(20 / 28)
    assert WekaClassifier("ZeroR").fit(X, y, np.ones(12)).score(X, y, np.ones(12)) == pytest.approx(8 / 12)


def test_rows_that_cannot_be_recognised_are_refused():
    X, y = HEAVY.X, HEAVY.y.to_numpy()
    for changed in (X[::-1].reset_index(drop=True), X.set_axis(list("abcdefghijkl")), HEAVY.frame[["x"]].pipe(_marked)):
        with pytest.raises(DataError, match="sample_weight"):
            J48Classifier().fit(changed, y)


def _marked(frame):
    """As the `frame` of a weighted file is."""
    frame.attrs = {"wekabridge": {"has_weights": True}}
    return frame


def test_weighted_x_can_still_be_saved(weighted, tmp_path):
    weighted.X.to_parquet(tmp_path / "x.parquet")


@pytest.mark.parametrize("tree", [WekaClassifier("J48"), J48Classifier()])
def test_boosting_learns(tree):
    X, y = np.arange(40.0)[:, None], np.arange(40) >= 25
    assert AdaBoostClassifier(tree, n_estimators=3).fit(X, y).score(X, y) == 1


def test_a_data_sets_own_weights_are_never_scaled():
    data = Dataset.from_frame(
        pd.DataFrame({"x": np.arange(16.0), "c": list("a" * 10 + "b" * 6)}), weights=[1 / 16] * 16
    )
    for weights in (None, data.weights):  # a total of 1 is below J48's least leaf of 2
        assert set(J48Classifier().fit(data.X, data.y, weights).predict(data.X)) == {"a"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scoring", [None, Scorer("accuracy")])
@pytest.mark.parametrize("model", [WekaClassifier("Id3"), make_pipeline(FunctionTransformer(), Id3Classifier())])
def test_unclassified_rows_are_not_correct(model, scoring):
    data = read_arff(KILNS)
    weka = compare(data, "weka:Id3")
    assert weka.scores["unclassified"].item() > 0
    found = cross_val_score(model, data.X, data.y, cv=WekaKFold(), scoring=scoring)
    assert found == pytest.approx(weka.folds["accuracy"].to_numpy())


def test_a_weighted_search_with_several_measures(weighted):
    scoring = {name: Scorer(name) for name in ("accuracy", "kappa")}
    search = GridSearchCV(J48Classifier(), {"min_num_obj": [2]}, cv=WekaKFold(3), scoring=scoring, refit="kappa")
    search.fit(weighted.X.pipe(lambda X: X.set_axis(X.index + 1000)), weighted.y, sample_weight=weighted.weights)
    assert search.best_score_ == pytest.approx(compare(weighted, "weka:J48", folds=3).folds["kappa"].mean())


def test_tuning_a_threshold():
    # A quarter of the rows at x = 1 are "bad". Missing one costs 10, so all four are flagged, at a cost of 3.
    X = np.repeat([0.0, 1, 2], 4)[:, None]
    y = pd.Series(pd.Categorical(["good"] * 7 + ["bad"] * 5, ["good", "bad"]))
    tree = DecisionTreeClassifier().fit(X, y)

    def tuned(scoring, y=y):
        return TunedThresholdClassifierCV(tree, scoring=scoring, cv="prefit", refit=False).fit(X, y)

    costs = Scorer("total_cost", cost=[[0, 1], [10, 0]])
    assert (tuned(costs).best_score_, tuned(costs).predict([[1.0]]).tolist()) == (-3, ["bad"])
    assert tuned(Scorer("precision")).best_score_ == pytest.approx((7 * 7 / 8 + 5) / 12)
    with pytest.raises(WekabridgeError, match="needs probabilities"):
        tuned(Scorer("auc"))
    with pytest.raises(WekabridgeError, match="categorical y"):
        tuned(costs, y.to_numpy())


@pytest.mark.parametrize("routing", [False, True])
def test_weights_reach_the_learners_inside(routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        learners = {
            "vote": VotingClassifier([("a", DummyClassifier()), ("b", DummyClassifier())], voting="soft"),
            "pipeline": make_pipeline(StandardScaler(), DummyClassifier()),
        }
        if routing:
            asking = DummyClassifier().set_fit_request(sample_weight=True)
            learners["routed"] = VotingClassifier([("a", make_pipeline(FunctionTransformer(), asking))], voting="soft")
        found = compare(HEAVY, learners, on_train=True).scores["correct"]
    assert found.tolist() == [20] * len(learners)


@pytest.mark.parametrize("timeout", [None, 100])
def test_scikit_learns_configuration_reaches_the_fit(timeout):
    class NeedsFrames(ClassifierMixin, BaseEstimator):
        def fit(self, X, y, sample_weight=None):
            self.columns_ = X.columns
            return self

        def predict(self, X):
            return np.full(len(X), "b")

    with sklearn.config_context(transform_output="pandas"):
        learners = [make_pipeline(StandardScaler(), NeedsFrames()), "sklearn:SimpleCart"]
        found = compare(HEAVY, learners, folds=2, timeout=timeout)
    assert not found.failed
    assert found.scores["correct"].iloc[0] == 20
