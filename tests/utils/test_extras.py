"""A job whose libraries are missing says how to install them."""

import sys
import zipfile

import pytest

from support.helpers import LOANS, ROOT, python, study_file

WITHOUT = "import sys; sys.modules[sys.argv.pop(1)] = None; from wekabridge.cli import main; main()"


@pytest.mark.parametrize(
    ("library", "command", "wanted"),
    [
        ("numba", ["compare", LOANS, "-m", "native:J48", "--json"], "numba>="),
        ("onnx", ["convert", ROOT / "tests/stored/v1/tree.json", "tree.onnx"], "onnxruntime>="),
        ("docx", ["read", "paper.docx"], "python-docx>="),
        ("distributed", ["study", "study.toml", "--out", "out", "--scheduler", "tcp://127.0.0.1:1"], "distributed>="),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_it(library, command, wanted, tmp_path):
    study_file(tmp_path, data=[LOANS], learners=["native:ZeroR"])
    with zipfile.ZipFile(tmp_path / "paper.docx", "w") as document:
        document.writestr("word/document.xml", "<document/>")
    done = python("-c", WITHOUT, library, *command, cwd=tmp_path)
    said = done.out + done.err
    assert done.code == 1 and "Traceback" not in said, done
    assert sys.executable in said.replace("\\\\", "\\") and "-m pip install" in said and wanted in said, done
