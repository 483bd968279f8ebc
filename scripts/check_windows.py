"""Run the manual's commands and the worker, store and Ctrl-C tests on a Windows Python, under Wine.

Wine is not Windows: it shows faults of quoting, paths, encodings and open files, but does not prove their absence.
This needs wine (8 or later), micromamba and uv. The environment is made in FOLDER once, and takes about 2 GB.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from wekabridge.utils.files import cache_folder

ROOT = Path(__file__).resolve().parents[1]
TESTS = [
    "tests/test_platform.py",
    "tests/jvm/test_faults.py",
    "tests/experiment/test_resume.py",
    "tests/test_stored.py",
]
# Wine 8 lacks a call that Python 3.12 makes, and cannot load the pydantic-core that a newer Typer imports.
PYTHON, TYPER = "3.11", "typer==0.19.2"


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"Install {name} first, and put it on the PATH.")


def in_wine(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def wine_environment(folder: Path) -> dict[str, str]:
    return os.environ | {
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
        "PYTHONPATH": in_wine(ROOT),
        "WEKABRIDGE_CACHE": in_wine(cache_in(folder)),
    }


def cache_in(folder: Path) -> Path:
    return folder / "a cache"


def prepare(folder: Path) -> None:
    """Make each part of the environment that is missing, and bring the packages up to date with the project."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "wine").is_dir():
        subprocess.run([program("wine"), "winecfg", "-v", "win10"], env=wine_environment(folder), check=True)
    if not (folder / "python/python.exe").is_file():
        create = [program("micromamba"), "create", "--yes", "--prefix", folder / "python", "--platform", "win-64"]
        subprocess.run([*create, "--channel", "conda-forge", f"python={PYTHON}"], check=True)
    install = [program("uv"), "pip", "install", "--quiet", "--python", sys.executable, "--python-version", PYTHON]
    install += ["--python-platform", "x86_64-pc-windows-msvc", "--target", folder / "python/Lib/site-packages"]
    project = "--editable", f"{ROOT}[native,dask,documents,onnx]"  # for its metadata: PYTHONPATH finds the code
    subprocess.run([*install, *project, TYPER, "hypothesis", "psutil", "pytest"], check=True)
    cache_in(folder).mkdir(exist_ok=True)
    for jar in cache_folder().glob("*.jar"):
        if not (cache_in(folder) / jar.name).exists():
            shutil.copy(jar, cache_in(folder))


def run_pytest(folder: Path, arguments: list[str]) -> int:
    command = [program("wine"), folder / "python/python.exe", "-m", "pytest", "-v", "--tb=short", "--slow", *arguments]
    # Under Wine, Python cannot start with a file or a terminal of Linux as its output.
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=wine_environment(folder), **pipes) as run:
        for line in run.stdout:
            print(line.decode("cp1252", "replace").rstrip(), flush=True)
    return run.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options, such as -k, go to pytest.")
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where the environment is, or is to be made")
    parser.add_argument("--pages", nargs="*", metavar="PAGE", help="such as README.md or compare.md (default: all)")
    parser.add_argument("--tests", nargs="*", metavar="FILE", default=TESTS, help="(default: %(default)s)")
    options, for_pytest = parser.parse_known_args()
    pages = "tests/test_docs.py::test_page"
    chosen = [pages] if options.pages is None else [f"{pages}[{Path(page).name}]" for page in options.pages]
    if not chosen and not options.tests:
        parser.error("Name a page or a file of tests.")
    prepare(options.folder.absolute())
    return run_pytest(options.folder.absolute(), [*options.tests, *chosen, *for_pytest])


if __name__ == "__main__":
    sys.exit(main())
