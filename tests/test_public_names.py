"""Every public name has a docstring that fits its signature, an example that runs, and a type that a checker sees."""

import doctest
import inspect
import re
import shutil

import pytest

import wekabridge
from wekabridge import Dataset, Model, testing, trees

from support.helpers import ROOT, python, written


def public_objects():
    found = {name: getattr(module, name) for module in (wekabridge, trees) for name in module.__all__}
    found |= {name: item for name, item in vars(testing).items() if getattr(item, "__module__", "") == testing.__name__}
    for owner in (Model, trees.Tree, Dataset):
        for name, method in inspect.getmembers(owner, inspect.isroutine):
            is_as_in_model = owner is trees.Tree and hasattr(Model, name) and not method.__doc__
            if not is_as_in_model:
                found[method.__qualname__ if name[0] != "_" else name] = method
    return {name: item for name, item in found.items() if not name.startswith("_")}


PUBLIC = public_objects()


def documented_parameters(text):
    section = re.search(r"^Parameters\n-+\n(.*?)(?=^\w[\w ]*\n-+\n|\Z)", text, re.M | re.S)
    entries = re.findall(r"^(\S.*)\n +\S", section[1], re.M) if section else []
    return [name.strip(" *") for entry in entries for name in entry.partition(" : ")[0].split(",")]


def parameters(item):
    is_never_built_by_users = inspect.isclass(item) and issubclass(item, Model)
    if is_never_built_by_users or (inspect.isclass(item) and not inspect.isfunction(item.__init__)):
        return []
    return [name for name in inspect.signature(item).parameters if name != "self"]


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_names_each_parameter(name):
    text = inspect.cleandoc(PUBLIC[name].__doc__ or "")
    assert sorted(documented_parameters(text)) == sorted(parameters(PUBLIC[name]))


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "arff_samples", tmp_path / "arff_samples")
    monkeypatch.chdir(tmp_path)
    text = inspect.cleandoc(PUBLIC[name].__doc__ or "")
    assert ">>> " in text.partition("\nExamples\n--------\n")[2]
    example = doctest.DocTestParser().get_doctest(text, {name: PUBLIC[name]}, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example).failed


def test_a_type_checker_sees_the_real_signatures(tmp_path):
    lines = ["import wekabridge", *(f"reveal_type(wekabridge.{name})" for name in wekabridge.__all__)]
    script = written(tmp_path / "script.py", "\n".join([*lines, "wekabridge.compar"]))
    quick = ["--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent", "--cache-dir", tmp_path]
    done = python("-m", "mypy", *quick, script, cwd=tmp_path, MYPYPATH=ROOT, PYTHONPATH="")
    revealed = dict(zip(wekabridge.__all__, re.findall(r'Revealed type is "(.*)"', done.out), strict=True))
    for name, seen in revealed.items():
        assert seen.startswith("def ("), f"Add {name} to wekabridge/__init__.pyi."
        assert all(re.search(rf"\b{parameter}: ", seen) for parameter in parameters(PUBLIC[name])), seen
    assert 'no attribute "compar"' in done.out


def test_importing_the_package_loads_no_library():
    done = python("-c", "import sys, wekabridge; print({'numpy', 'pandas', 'sklearn', 'jpype'} & set(sys.modules))")
    assert done.out == "set()\n"


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "arff_samples/loans.arff", "-m", "weka:J48", "--folds", "2"],
        ["replicate", "arff_samples/students-j48.txt", "--data", "arff_samples/students.arff", "--seed", "3"],
    ],
)
def test_a_run_of_weka_loads_no_library_that_it_does_not_need(command):
    done = python("-X", "importtime", "-m", "wekabridge", *command, cwd=ROOT)
    loaded = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert done.code == 0 and "pandas" in loaded
    assert not loaded & {"numba", "scipy", "sklearn", "matplotlib"}


def test_only_the_kernels_need_the_native_extra():
    program = (
        "import importlib, pkgutil, sys; sys.modules['numba'] = None; import wekabridge\n"
        "for module in pkgutil.walk_packages(wekabridge.__path__, 'wekabridge.', lambda name: None):\n"
        "    try: '__main__' in module.name or importlib.import_module(module.name)\n"
        "    except wekabridge.WekabridgeError: print(module.name)"
    )
    done = python("-c", program)
    needy = {name.rpartition(".")[2] for name in done.out.split() if ".kernels" not in name}
    assert (done.code, needy) == (0, set()), done
