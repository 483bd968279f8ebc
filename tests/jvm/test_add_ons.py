import re
import shutil

import pytest

from wekabridge import WekabridgeError, compare, load_model, read_arff, replicate, train
from wekabridge.jvm import hazards
from wekabridge.jvm.artifacts import ADD_ON_JARS, ADD_ONS
from wekabridge.jvm.cache import fetch
from wekabridge.jvm.guard import UnsafeScheme, check_untrusted
from wekabridge.jvm.own_jars import classes_in
from wekabridge.jvm.release import find_release
from wekabridge.learners.lookup import find_learner

from support.class_files import class_files
from support.explorer import explorer_buffer
from support.helpers import KILNS, LOANS, process, written
from support.weka_command import run_weka

LIBSVM = "weka.classifiers.functions.LibSVM"


@pytest.mark.parametrize(
    ("scheme", "release", "named"),
    [
        ("functions.LibSVM -Z -B", None, "LibSVM 1.0.10, libsvm 3.35"),
        ("functions.LibSVM -Z -B", "3.6.14", "with libsvm 3.35"),
        ("functions.LibLINEAR -Z", None, "LibLINEAR 1.9.7, liblinear 1.95"),
        ("meta.RotationForest -I 2", None, "rotationForest 1.0.3"),
    ],
)
def test_an_add_on_gives_wekas_figure_on_any_threads(scheme, release, named):
    name, *options = scheme.split()
    text = run_weka(f"weka.classifiers.{name}", "-t", LOANS, "-x", 4, *options, release=release)
    (result,) = compare(LOANS, f"weka:{scheme.partition('.')[2]}", weka=release, folds=4, jobs=4).results
    assert round(result.value("mae"), 4) == float(re.findall(r"Mean absolute error +(\S+)", text)[-1])
    assert named in result.note


def test_only_the_add_ons_that_a_scheme_names_are_in_its_identity():
    nested, plain = (find_learner(f"weka:{text}", find_release()) for text in ("Bagging -W LibSVM", "J48"))
    assert set(nested.identity()["add_ons"]) == {"LibSVM-1.0.10.jar", "libsvm-3.35.jar"}
    assert set(plain.identity()) == {"class", "options", "weka", "weka_jar_sha256"}
    assert nested.scheme.classpath == plain.scheme.classpath
    assert nested.runnable.threads(4) == 1


def test_no_two_jars_hold_the_same_class():
    classes = [name for jar in (find_release().jars[0], *map(fetch, ADD_ON_JARS)) for name in classes_in(jar)]
    assert len(classes) == len(set(classes))


def test_the_hazards_of_every_add_on_are_listed():
    for artifact in dict.fromkeys(ADD_ONS.values()):
        files = [file for part in (artifact, *artifact.libraries) for file in class_files(fetch(part), "")]
        names = [name.rpartition(".")[2] for name in artifact.classes]
        if any(file.static_writes or "Ljava.util.Random;" in file.static_fields.values() for file in files):
            assert set(names) <= set(hazards.STATIC_STATE)
        for file in class_files(fetch(artifact), ""):
            if any(re.match(r"java\.(io\.File|nio\.file|net|awt)|javax\.swing", call) for call in file.calls):
                assert hazards.HAS_RISKY_SETTINGS.search(file.name) or hazards.NEVER.search(file.name)


def test_a_saved_output_of_libsvm_replicates_and_writes_no_file(tmp_path):
    copy = tmp_path / "copy of model"
    buffer, count = re.subn(r"-model .* -seed", f'-model "{copy}" -seed', explorer_buffer("LibSVM", KILNS))
    assert count == 1
    assert replicate(written(tmp_path / "out.txt", buffer), KILNS)[0].verdict == "replicated"
    with pytest.raises(UnsafeScheme):
        check_untrusted([LIBSVM, "-model", str(copy)], find_release())
    assert not copy.exists()


@pytest.mark.parametrize("name", ["LibSVM", "LibLINEAR"])
def test_a_model_of_an_add_on_opens_under_the_guard(name, tmp_path):
    rows = read_arff(KILNS).X
    trained = train(KILNS, f"weka:{name}", out=tmp_path / "m.model")
    assert list(load_model(tmp_path / "m.model").predict(rows)) == list(trained.predict(rows))


def test_a_result_is_the_same_with_no_other_add_on_in_the_cache(tmp_path):
    shutil.copy(fetch(ADD_ONS["weka.classifiers.functions.RBFNetwork"]), tmp_path)
    (alone,) = process("compare", KILNS, "-m", "weka:RBFNetwork", "--json", WEKABRIDGE_CACHE=tmp_path).json["results"]
    assert alone["mae"] == compare(KILNS, "weka:RBFNetwork").results[0].value("mae")


def test_an_unknown_class_is_traced_to_its_package():
    with pytest.raises(WekabridgeError, match=r"package multilayerPerceptronCS.*`jars`"):
        compare(KILNS, "weka:MultilayerPerceptronCS")


def test_an_opened_model_of_libsvm_has_lost_the_file_that_it_wrote(tmp_path):
    train(KILNS, f"weka:LibSVM -model {tmp_path / 'copy'}", out=tmp_path / "m.model")
    assert (tmp_path / "copy").exists()
    assert str(tmp_path / "copy") not in load_model(tmp_path / "m.model").words
