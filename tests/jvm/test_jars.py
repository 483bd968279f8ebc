import re
import shutil
import socket
from pathlib import Path

import pytest

from wekabridge import WekabridgeError, compare
from wekabridge.jvm.artifacts import ADD_ONS, Artifact
from wekabridge.jvm.cache import fetch

from support.helpers import KILNS, LOANS, cli, process
from support.weka_command import run_weka

CART = ADD_ONS["weka.classifiers.trees.SimpleCart"]


@pytest.fixture
def offline(tmp_path):
    """An empty cache, no mvn or java on the PATH, and a proxy of our own that refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        proxies = dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], proxy)
        yield {**proxies, "no_proxy": "", "NO_PROXY": "", "PATH": "", "JAVA_HOME": "", "WEKABRIDGE_CACHE": tmp_path}


def test_offline_the_other_learners_still_run(offline):
    done = process("compare", KILNS, "-m", "weka:SimpleCart", "-m", "weka:J48", "--json", **offline)
    cart, j48 = done.json["results"]
    assert done.code == 1
    assert "doctor --fetch" in cart["error"]
    assert j48["correct"] > 0


def test_a_prepared_cache_works_offline(offline, tmp_path):
    shutil.copy(fetch(CART), tmp_path)
    assert process("compare", KILNS, "-m", "weka:SimpleCart", **offline).code == 0


def test_a_jar_with_another_sum_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("WEKABRIDGE_CACHE", str(tmp_path))
    with pytest.raises(WekabridgeError, match="SHA-256"):
        fetch(Artifact(CART.name, CART.version, "0" * 64))
    assert not list(tmp_path.rglob("*.jar"))


def test_doctor():
    found = cli("doctor", "--fetch", "--json").json
    assert found["weka_version"] == "3.9.7"
    assert all(Path(file).is_file() for file in [found["java"], *found["classpath"]])
    assert all(found["jars"].values())


def test_simple_carts_options_reach_it_in_the_bundled_release():
    text = run_weka("weka.classifiers.trees.SimpleCart", "-t", LOANS, "-M", 9, "-N", 3, "-A", release="3.6.14")
    (result,) = compare(LOANS, "weka:SimpleCart -M 9 -N 3 -A").results
    assert round(result.value("mae"), 4) == float(re.findall(r"Mean absolute error +(\S+)", text)[-1])
