"""Names of classes as users type them, and what the worker says of its surroundings."""

import http.server
import re
import shutil
import threading

import pytest

from wekabridge import compare
from wekabridge.jvm import runtime
from wekabridge.jvm.release import Scheme, find_release

from support import experimenter
from support.helpers import LOANS, ON_WINDOWS, ROOT, cli, process, python

SELECTION = "weka.attributeSelection"


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("SMO -K RBFKernel", "SMO -K weka.classifiers.functions.supportVector.RBFKernel"),
        ('SMO -K "RBFKernel -G 2"', 'SMO -K "weka.classifiers.functions.supportVector.RBFKernel -G 2"'),
        ("FilteredClassifier -F Standardize", "FilteredClassifier -F weka.filters.unsupervised.attribute.Standardize"),
        (
            "AttributeSelectedClassifier -E InfoGainAttributeEval -S Ranker",
            f"AttributeSelectedClassifier -E {SELECTION}.InfoGainAttributeEval -S {SELECTION}.Ranker",
        ),
        ("Vote -R MAX -B OneR", "Vote -R MAX -B weka.classifiers.rules.OneR"),
    ],
)
def test_short_names_of_parts(short, full):
    first, second = compare(LOANS, [f"weka:{short}", f"weka:{full}"], folds=2).results
    assert first.predictions.probabilities.tolist() == second.predictions.probabilities.tolist()


def test_a_short_name_of_two_classes():
    cli("compare", LOANS, "-m", "weka:FilteredClassifier -F Discretize").refused("several", "unsupervised")


@pytest.mark.parametrize(
    ("name", "kind"),
    [("SimpleKMeans", "a clusterer"), ("weka.associations.Apriori", "association rules"), ("Normalize", "a filter")],
)
def test_a_class_of_another_kind_is_named_for_it(name, kind):
    cli("compare", LOANS, "-m", f"weka:{name}").refused(kind, "Name a classifier")


@pytest.mark.skipif(ON_WINDOWS, reason="Windows lets nobody delete a folder in which a process stands")
def test_a_deleted_working_folder(tmp_path):
    (folder := tmp_path / "gone").mkdir()
    program = f"import os, wekabridge; c = wekabridge.compare; os.rmdir({str(folder)!r})\n"
    done = python("-c", program + f"print(c({str(LOANS)!r}, 'weka:J48').results[0].error)", cwd=folder)
    assert "working folder has been deleted" in done.out + done.err


def test_a_proxy_that_refuses(tmp_path):
    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_error(407)

    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_port}"
        settings = dict.fromkeys(["https_proxy", "HTTPS_PROXY"], address) | dict.fromkeys(["no_proxy", "NO_PROXY"], "")
        done = process("compare", LOANS, "--weka", "3.6.10", WEKABRIDGE_CACHE=tmp_path, PATH="", **settings)
        proxy.shutdown()
    assert "proxy refused" in done.err and "407" in done.err


def test_an_experiment_is_saved_by_classes_of_another_loader(tmp_path):
    """As when an add-on is fetched after the JVM has started."""
    jars = find_release().classpath()
    scheme = Scheme("weka.classifiers.trees.J48", (), (*jars, shutil.copy(jars[-1], tmp_path)))
    runtime.worker.call(experimenter._save, str(tmp_path / "e.exp"), [scheme], [str(LOANS)], 1, None, "")
    assert (tmp_path / "e.exp").stat().st_size > 1000


def test_the_product_makes_no_array_of_a_weka_class():
    """JPype finds an array's class by its name, in the JVM's own class path, whichever release is meant."""
    arrays = {
        found
        for path in (ROOT / "wekabridge").rglob("*.py")
        for found in re.findall(r"JArray\(([^)]*)\)", path.read_text("utf-8"))
    }
    assert arrays <= {"JString", "JDouble", "JInt", "JByte", "JObject", 'JClass("java.net.URL"'}
