from support.helpers import STUDENTS, cli, written


def test_samples_are_copied_but_replace_nothing(tmp_path):
    assert "ramaswami.toml" in cli("samples", tmp_path).out
    copy = tmp_path / "arff_samples/students.arff"
    assert copy.read_bytes() == STUDENTS.read_bytes()
    written(copy, "edited")
    cli("samples", tmp_path).refused("--overwrite")
    assert copy.read_text() == "edited"
