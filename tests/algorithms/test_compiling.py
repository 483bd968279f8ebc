import numba
import numpy as np
import pytest

from wekabridge.algorithms.kernels.compiler import USES_INTERNALS
from wekabridge.algorithms.sorting import weka_order

from support.helpers import python, random_arff, written

on_tested_numba = pytest.mark.skipif(not USES_INTERNALS, reason=f"Numba {numba.__version__} runs plainly")

SCRIPT = """
from wekabridge.algorithms.kernels.compiler import compiled

@compiled
def double(x):
    return 2 * x

print(double(21), sum(double.entry.stats.cache_hits.values()))
"""


def flipped(content):
    middle = len(content) // 4
    return content[:middle] + bytes(byte ^ 255 for byte in content[middle : middle + 64]) + content[middle + 64 :]


@pytest.mark.parametrize(("files", "damage"), [("*.nbi", lambda content: b""), ("*.nbc", flipped)])
@on_tested_numba
def test_a_damaged_cache_mends_itself(tmp_path, files, damage):
    script, cache = written(tmp_path / "double.py", SCRIPT), tmp_path / "cache"
    assert python(script, WEKABRIDGE_CACHE=cache).out == "42 0\n"
    (file,) = cache.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    assert [python(script, WEKABRIDGE_CACHE=cache).out for _ in range(2)] == ["42 0\n", "42 1\n"]


NESTED = """
import sys
import numpy as np
from wekabridge.algorithms.kernels.compiler import compiled

@compiled
def counted(count):
    return np.zeros(count) + count

@compiled
def both():
    return counted(2)[0] + counted(3)[0]

print(both(), "numba.np.linalg" in sys.modules and len(counted.part.signatures))
if len(sys.argv) > 1:
    import numba
    print(numba.njit(lambda count: np.zeros(count).size)(4))
"""


@on_tested_numba
def test_a_callee_compiles_once_and_a_cached_kernel_loads_without_the_compiler(tmp_path):
    script, cache = written(tmp_path / "nested.py", NESTED), tmp_path / "cache"
    assert python(script, "and a function of the user's own", WEKABRIDGE_CACHE=cache).out == "5.0 1\n4\n"
    assert len(list(cache.rglob("*.nbc"))) == 1
    assert python(script, WEKABRIDGE_CACHE=cache).out == "5.0 False\n"


UNTESTED_VERSION = "import numba; numba.__version__ = '0.999.0'\n"

LEARNERS = """
import sys
from dataclasses import replace
import numpy as np
from scipy.sparse import csr_matrix
from wekabridge import read_arff
from wekabridge.algorithms.kernels import table
from wekabridge.algorithms.registry import algorithm_with

table.MOST_DENSE_CELLS = 0
for name, path in zip(sys.argv[1::2], sys.argv[2::2]):
    data = read_arff(path.removeprefix("sparse:")).encode()
    if path.startswith("sparse:"):
        values = data.dense().copy()
        values[np.random.default_rng(0).random(values.shape) < 0.86] = 0
        data = replace(data, values=csr_matrix(values), sparse_rows=np.ones(len(values), bool))
        assert not isinstance(table.small_table_of(data).ranks, np.ndarray)
    algorithm = algorithm_with("fit", name)
    print(name, algorithm.train(data, algorithm.settings()).distributions(data).tolist())
print("wekabridge.algorithms.kernels.numba_internals" in sys.modules)
"""


def assert_same_answers(cases, preamble="", **environment):
    """Train each learner on its data as usual, and again in a process that must not import Numba's internals."""
    arguments = [word for case in cases for word in case]
    usual = python("-c", LEARNERS, *arguments)
    other = python("-W", "error::RuntimeWarning", "-c", preamble + LEARNERS, *arguments, **environment)
    assert (usual.code, other.code) == (0, 0), (usual.err, other.err)
    assert other.out.splitlines() == [*usual.out.splitlines()[:-1], "False"]


@pytest.fixture
def tables(tmp_path):
    return {
        "whole": written(tmp_path / "whole.arff", random_arff(1, rows=60)),
        "fractions": written(tmp_path / "fractions.arff", random_arff(2, rows=60, missing=0.15)),
        "sparse": f"sparse:{written(tmp_path / 'labels.arff', random_arff(3, numeric=0, nominal=9))}",
    }


def test_plain_python_gives_the_same_answers(tables):
    learners = ("J48", "RandomTree", "REPTree", "SimpleCart", "NaiveBayes")
    cases = [(name, tables[kind]) for name in learners for kind in ("whole", "fractions")]
    assert_same_answers([*cases, ("Id3", tables["sparse"])], NUMBA_DISABLE_JIT=1)


def test_an_untested_numba_gives_the_same_answers(tables):
    cases = [("DecisionStump", tables["fractions"]), ("NaiveBayes", tables["whole"]), ("Id3", tables["sparse"])]
    assert_same_answers(cases, UNTESTED_VERSION)


PLAIN = SCRIPT.replace("double.entry", "double")


def test_plain_numba_caches_in_a_folder_that_is_named_for_the_source(tmp_path):
    script, cache = written(tmp_path / "double.py", UNTESTED_VERSION + PLAIN), tmp_path / "cache"
    assert [python(script, WEKABRIDGE_CACHE=cache).out for _ in range(2)] == ["42 0\n", "42 1\n"]
    written(script, UNTESTED_VERSION + PLAIN.replace("2 * x", "3 * x"))
    assert python(script, WEKABRIDGE_CACHE=cache).out == "63 0\n"
    assert len(list(cache.iterdir())) == 2


def test_plain_numba_runs_uncached_if_its_folder_cannot_be_made(tmp_path):
    script, not_a_folder = written(tmp_path / "double.py", UNTESTED_VERSION + PLAIN), written(tmp_path / "cache", "")
    assert python(script, WEKABRIDGE_CACHE=not_a_folder).out == "42 0\n"
    assert not list(tmp_path.rglob("*.nb?"))


def test_the_quicksort_leaves_ties_in_one_order_compiled_or_not():
    from wekabridge.algorithms.kernels.row_order import sort_rows

    # By hand: parking the pivot gives 0 1 3 2 4, the scans swap 1 and 3, and the pivot goes back to the middle.
    assert weka_order(np.ones(5)).tolist() == [0, 3, 2, 1, 4]
    ranks, rows = np.random.default_rng(1).integers(7, size=300, dtype=np.int32), np.arange(300, dtype=np.int32)
    sort_rows(ranks, rows, np.ones(300), False)
    assert rows.tolist() == weka_order(ranks.astype(float)).tolist()
