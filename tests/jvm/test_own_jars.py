"""A user's classes. They are made here by giving a class of WEKA's another name, so that no compiler is needed."""

import pickle
import zipfile

import pytest

from wekabridge import WekabridgeError, WekaClassifier, compare, load_model, read_arff, replicate, run_study, train
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import find_learner

from support.explorer import explorer_buffer
from support.helpers import KILNS, cli, written

ORIGINAL, MINE = "weka/classifiers/rules/ZeroR", "org/example/myown/rules/Mine"
ENTRY = f"{MINE}.class"


def my_class():
    assert len(ORIGINAL) == len(MINE)
    with zipfile.ZipFile(find_release().jars[0]) as weka:
        return weka.read(f"{ORIGINAL}.class").replace(ORIGINAL.encode(), MINE.encode())


def zipped(path, entries):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return path


@pytest.fixture
def jar(tmp_path):
    return zipped(tmp_path / "my rules.jar", {ENTRY: my_class()})


def test_a_jar_a_package_a_folder_and_an_installed_package_run_alike(jar, tmp_path, monkeypatch):
    package = zipped(tmp_path / "mine.zip", {"Description.props": "", "mine.jar": jar.read_bytes()})
    zipfile.ZipFile(jar).extractall(tmp_path / "classes")
    zipfile.ZipFile(package).extractall(tmp_path / "wekafiles" / "packages" / "myRules")
    monkeypatch.setenv("WEKA_HOME", str(tmp_path / "wekafiles"))
    expected = compare(KILNS, "weka:ZeroR").results[0].value("mae")
    for choice in (jar, package, tmp_path / "classes", "myRules"):
        assert cli("compare", KILNS, "-m", "weka:Mine", "--jar", choice, "--json").json["results"][0]["mae"] == expected


def test_a_jar_is_known_by_its_sum_and_gets_one_thread(jar):
    before = find_learner("weka:Mine", find_release(None, jar))
    identity = before.identity()
    zipped(jar, {ENTRY: my_class(), "notes.txt": "edited"})
    assert find_learner("weka:Mine", find_release(None, jar)).identity()["jars"] != identity["jars"]
    assert before.runnable.threads(4) == 1


def test_a_model_needs_its_jar(jar, tmp_path):
    data, path = read_arff(KILNS), tmp_path / "m.model"
    train(KILNS, "weka:Mine", jars=jar, out=path)
    fitted = pickle.loads(pickle.dumps(WekaClassifier("Mine", jars=[jar]).fit(data.X, data.y)))
    assert set(load_model(path, jars=jar).predict(data.X)) == set(fitted.predict(data.X)) == {data.y.mode()[0]}
    assert cli("predict", path, KILNS, "--jar", jar).code == 0
    with pytest.raises(WekabridgeError):
        load_model(path)


def test_a_saved_output_may_start_a_class_only_from_a_jar_that_is_given(jar, tmp_path):
    buffer = explorer_buffer("ZeroR", KILNS).replace(ORIGINAL.replace("/", "."), MINE.replace("/", "."))
    path = written(tmp_path / "out.txt", buffer)
    (done,) = replicate(path, KILNS, jars=jar)
    assert (done.verdict, done.repeat["jars"]) == ("replicated", [jar])
    with pytest.raises(WekabridgeError, match="only learns"):
        replicate(path, KILNS)
    assert cli("convert", path, study := tmp_path / "s.toml", "--data", KILNS, "--jar", jar).code == 0
    assert jar.name in study.read_text() and run_study(study, tmp_path / "out").scores["correct"].gt(0).all()


def test_a_study_finds_its_jar_beside_it(jar, tmp_path):
    study = written(tmp_path / "s.toml", f"data = '{KILNS}'\nlearners = ['weka:Mine']\njars = ['{jar.name}']\n")
    assert run_study(study, tmp_path / "out").scores["correct"].gt(0).all()


def test_what_is_no_jar_is_refused_with_the_cause(tmp_path):
    for choice, cause in [
        (tmp_path / "absent.jar", "no file or folder"),
        (written(tmp_path / "text.jar", "words"), "cannot be read"),
        (zipped(tmp_path / "source.zip", {"Mine.java": ""}), "no compiled Java class"),
        (zipped(tmp_path / "all.jar", {"weka/core/Instances.class": ""}), "all of WEKA"),
    ]:
        with pytest.raises(WekabridgeError, match=cause):
            compare(KILNS, "weka:J48", jars=choice)
