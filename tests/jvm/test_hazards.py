"""The guard and the list of static state, checked against the class files and the real objects of each release."""

import re

import pytest

from wekabridge import compare
from wekabridge.errors import UsageError
from wekabridge.jvm import hazards
from wekabridge.jvm.guard import UnsafeScheme, check_untrusted
from wekabridge.jvm.release import REFERENCE_VERSIONS, find_release
from wekabridge.utils.options import split_options

from support.class_files import class_files
from support.helpers import LOANS, ask_weka, written

LEARNING = r"weka\.(classifiers|filters|attributeSelection|clusterers|estimators|core\.(neighboursearch|stemmers|tok))"


def allowed(release):
    names = sorted(release.class_names)
    return [name for name in names if hazards.COMPONENTS.match(name) and not hazards.NEVER.search(name)]


@pytest.mark.parametrize("version", ["3.9.7", "3.6.14"])
def test_no_option_of_any_allowed_class_gets_a_file_past_the_guard(version, tmp_path):
    """Whatever passes with a file's path as a value holds no such file among its objects."""
    release, file = find_release(version), written(tmp_path / "mine.txt", "2 2\n0 1\n1 0\n")
    refused = set()
    for name in allowed(release):
        for flag in ask_weka("options_that_take_text", name, release=version):
            try:
                check_untrusted([name, flag, str(file)], release)
            except UnsafeScheme:
                refused.add(f"{name.rpartition('.')[2]} {flag}")
            except UsageError:
                pass
            else:
                assert not ask_weka("holds_file", name, [flag, str(file)], release=version), (name, flag)
    assert {"CostSensitiveClassifier -C", "BayesNet -B", "AddClassification -serialized"} <= refused
    assert file.read_text() == "2 2\n0 1\n1 0\n"


WORDS = "weka.filters.unsupervised.attribute.StringToWordVector"


@pytest.mark.parametrize(
    "text",
    [
        f"{WORDS} -dictionary FILE",
        f'weka.classifiers.meta.FilteredClassifier -F "{WORDS} -dictionary FILE" -W weka.classifiers.rules.ZeroR',
        f'weka.classifiers.meta.Bagging -W weka.classifiers.meta.FilteredClassifier -- -F "{WORDS} -dictionary\\tFILE"',
        f'weka.filters.MultiFilter -F "{WORDS} \\"-dictionary\\" FILE"',
        "weka.filters.unsupervised.attribute.NumericTransform -R 1 -C java.lang.Thread -M sleep",
    ],
)
def test_a_file_is_refused_at_any_depth_and_in_any_spelling(text, tmp_path):
    with pytest.raises(UnsafeScheme):
        check_untrusted(split_options(text.replace("FILE", str(tmp_path / "touched"))), find_release())
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    "text",
    [
        "weka.classifiers.meta.AttributeSelectedClassifier -E weka.attributeSelection.CfsSubsetEval",
        "weka.classifiers.rules.DecisionTable -X 1 -S weka.attributeSelection.BestFirst",
        "weka.classifiers.functions.MultilayerPerceptron -G",
        "weka.filters.unsupervised.attribute.NumericTransform -R 1 -C java.lang.Math -M log",
    ],
)
def test_honest_schemes_pass(text):
    assert check_untrusted(split_options(text), find_release()) is None


@pytest.mark.parametrize("version", REFERENCE_VERSIONS)
def test_every_class_that_writes_a_static_field_is_listed(version):
    # These count printed nodes, or load settings once. No prediction depends on them.
    harmless = re.compile(r"PRINTED_NODES|Messages|PROPERTIES|class\$|array\$|\$SWITCH|\.Check|\.xml\.|\.pmml\.")
    writers = {
        file.name.rpartition(".")[2].partition("$")[0]
        for file in class_files(find_release(version).jars[0], LEARNING)
        if any(not harmless.search(field) for field in file.static_writes) and not hazards.NEVER.search(file.name)
    }
    assert writers <= set(hazards.STATIC_STATE)


def test_a_learner_with_static_state_gives_one_result_on_any_threads():
    runs = [compare(LOANS, "weka:BFTree", weka="3.6.14", jobs=jobs).predictions for jobs in (1, 4, 4)]
    assert runs[0].equals(runs[1])
    assert runs[0].equals(runs[2])
