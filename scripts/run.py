"""Run a command in the project's own environment, which is made on first use: `python scripts/run.py pytest`."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up() -> None:
    stamp = ENVIRONMENT / "installed"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Installing wekabridge and a Java runtime into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".[test,lint]"]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip failed, for the reason above. Mend that and run this command again.")
    stamp.write_text(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("wekabridge needs Python 3.11 or newer.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    set_up()
    program, *arguments = sys.argv[1:]
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    try:
        return subprocess.call([str(PYTHON.parent / program), *arguments], env={**os.environ, "PATH": path})
    except FileNotFoundError:
        sys.exit(f"{ENVIRONMENT} has no program {program}. Use wekabridge, pytest or python.")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
