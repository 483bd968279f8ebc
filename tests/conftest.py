from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--corpus", type=Path, help="A folder of real data sets and WEKA outputs, for the tests on it.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("corpus") is None:
        config.hook.pytest_deselected(items=[item for item in items if "corpus" in item.fixturenames])
        items[:] = [item for item in items if "corpus" not in item.fixturenames]


def pytest_generate_tests(metafunc):
    """`@pytest.mark.each_in_corpus("name", function)` runs a test on each item of `function(corpus)`."""
    for mark in metafunc.definition.iter_markers("each_in_corpus"):
        name, function = mark.args
        folder = metafunc.config.getoption("corpus")
        items = function(folder.resolve()) if folder else {"no corpus": None}
        assert items, f"{folder} has nothing for this test"
        metafunc.parametrize(name, items.values(), ids=items)


def pytest_configure(config):
    config.addinivalue_line("markers", "each_in_corpus(name, function): parametrize over the corpus")


@pytest.fixture(scope="session")
def corpus(request):
    return request.config.getoption("corpus").resolve()
