import numpy as np
import pytest

from wekabridge import WekabridgeError, load_model, read_arff, train
from wekabridge.models.model import Model

from support.helpers import KILNS, LOANS, random_arff, written
from support.model_schemes import FILTERS, META
from support.saved_models import case_of, difference


def texts_arff():
    random = np.random.default_rng(2)
    words = ["Corn", "corn", "wheat", "U.S.", "12", "price", "rose", "fell", "it's", "gr\u00f6\u00dfe"]
    rows = [f'{n % 5},"{" ".join(random.choice(words[n % 2 :], 6))}, end",{"pq"[n % 2]}' for n in range(40)]
    return "@relation t\n@attribute n_ real\n@attribute t string\n@attribute c_ {p,q}\n@data\n" + "\n".join(rows)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    labelled = read_arff(written(folder / "c.arff", random_arff(2, missing=0.1, classes=2).replace("-0.0,", "0.0,")))
    texts = read_arff(written(folder / "t.arff", texts_arff()))
    return {"classes": labelled.encode(), "numbers": labelled.with_class("x1").encode(), "texts": texts.encode()}


CASES = [(kind, scheme) for family in (META, FILTERS) for kind, schemes in family.items() for scheme in schemes]


@pytest.mark.parametrize("release", ["3.6.14", "3.9.7"])
@pytest.mark.parametrize(("kind", "scheme"), CASES)
def test_it_answers_as_weka_also_after_a_round_through_json(kind, scheme, release, tables, tmp_path):
    if release == "3.6.14" and (scheme.startswith("InputMapped") or (kind == "numbers" and "Random" in scheme)):
        release = "3.7.13"  # the first that has them
    case = case_of(tables[kind], scheme, release)
    case.model.save(tmp_path / "m.json")
    assert difference(load_model(tmp_path / "m.json").distributions(case.rows), case.answers) == ""


@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        ("Vote -B .J48 -B .ZeroR -R MAJ", "Vote -R MAJ"),
        ("Bagging -I 2 -W KStar", "KStar"),
        ("FilteredClassifier -F weka.filters.unsupervised.attribute.RandomProjection -W J48", "RandomProjection"),
        ("AttributeSelectedClassifier -E .attributeSelection.PrincipalComponents -S .Ranker", "PrincipalComponents"),
    ],
)
def test_what_is_not_modelled_goes_to_java_or_is_refused_by_name(scheme, name, tmp_path):
    real, rows = train(KILNS, f"weka:{scheme}", out=tmp_path / "m.model"), read_arff(KILNS).X
    with pytest.raises(WekabridgeError, match=f"{name} runs only in Java"):
        load_model(tmp_path / "m.model", engine="python")
    if name == "KStar":
        assert (load_model(tmp_path / "m.model").predict_proba(rows) == real.predict_proba(rows)).all()


def test_a_model_becomes_a_fitted_estimator(tmp_path):
    data = read_arff(LOANS)
    real = train(data, "weka:RandomForest -I 3", out=tmp_path / "m.model")
    model = load_model(tmp_path / "m.model", engine="python")
    assert isinstance(model, Model)
    assert model.to_estimator().score(data.X, data.y) == (real.predict(data.X) == data.y).mean()
