from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--corpus", type=Path, help="A folder of real data sets and WEKA outputs, for the tests on it.")
    parser.addoption("--slow", action="store_true", help="Also run the tests that are marked as slow.")


def pytest_collection_modifyitems(config, items):
    """Deselect the slow tests without `--slow`, and the tests on the corpus without `--corpus`."""
    selected, deselected = [], []
    for item in items:
        lacks_flag = item.get_closest_marker("slow") and not config.getoption("slow")
        lacks_corpus = "corpus" in item.fixturenames and config.getoption("corpus") is None
        if lacks_flag or lacks_corpus:
            deselected.append(item)
        else:
            selected.append(item)
    config.hook.pytest_deselected(items=deselected)
    items[:] = selected


def pytest_generate_tests(metafunc):
    """`@pytest.mark.each_in_corpus("name", function)` runs a test on each item of `function(corpus)`."""
    for mark in metafunc.definition.iter_markers("each_in_corpus"):
        name, function = mark.args
        folder = metafunc.config.getoption("corpus")
        items = function(folder.resolve()) if folder else {"no corpus": None}
        assert items, f"{folder} has nothing for this test"
        metafunc.parametrize(name, items.values(), ids=items)


@pytest.fixture(scope="session")
def corpus(request):
    return request.config.getoption("corpus").resolve()
