"""Install the committed project in fresh environments and run it there, with no Java on the PATH. Needs uv.

`check_install.py wheel|git|lowest|newest [PYTHON]`. `lowest` and `newest` take the dependencies' lowest or newest
versions, and also run the tests.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main(way: str, python: str = sys.executable) -> None:
    uv = shutil.which("uv") or sys.exit("Install uv first: pip install uv")
    with tempfile.TemporaryDirectory(prefix="wekabridge é ") as name:
        folder = Path(name)
        programs = folder / "environment" / ("Scripts" if os.name == "nt" else "bin")
        subprocess.run([python, "-m", "venv", programs.parent], check=True)
        pip = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        if way == "wheel":
            subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
            subprocess.run([*pip, "install", *folder.glob("*.whl")], check=True)
        elif way == "git":
            subprocess.run([*pip, "install", f"git+{ROOT.as_uri()}"], check=True)
        else:
            resolution = "lowest-direct" if way == "lowest" else "highest"
            install = [uv, "pip", "install", "--python", programs / "python", "--resolution", resolution]
            subprocess.run([*install, "--compile-bytecode", "-e", f"{ROOT}[native,dask,test]"], check=True)

        def run(*words: object) -> str:
            bare = {key: value for key, value in os.environ.items() if key not in ("JAVA_HOME", "PYTHONPATH")}
            bare |= {"PATH": str(programs), "WEKABRIDGE_CACHE": str(folder / "cache")}
            command = [programs / "wekabridge", *words]
            return subprocess.run(command, cwd=folder, env=bare, check=True, stdout=subprocess.PIPE, text=True).stdout

        run("samples")
        results = json.loads(run("compare", "arff_samples/students.arff", "--json", "--out", "out"))["results"]
        print({result["learner"]: result["correct"] for result in results})
        print(run("replicate", "arff_samples/students-j48.txt", "--data", "arff_samples/students.arff"))
        print(run("rules", "arff_samples/kilns.arff", "-m", "weka:J48", "--simplify"), run("doctor"), flush=True)
        if way in ("lowest", "newest"):
            subprocess.run(
                [programs / "python", "-m", "pytest", "-q", "-n", "auto", "--tb=short", "--slow"], cwd=ROOT, check=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
