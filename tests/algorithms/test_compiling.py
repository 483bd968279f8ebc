import pytest

from support.helpers import python, written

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


def test_a_callee_compiles_once_and_a_cached_kernel_loads_without_the_compiler(tmp_path):
    script, cache = written(tmp_path / "nested.py", NESTED), tmp_path / "cache"
    assert python(script, "and a function of the user's own", WEKABRIDGE_CACHE=cache).out == "5.0 1\n4\n"
    assert len(list(cache.rglob("*.nbc"))) == 1
    assert python(script, WEKABRIDGE_CACHE=cache).out == "5.0 False\n"
