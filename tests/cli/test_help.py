import pytest

from wekabridge.cli import app

from support.helpers import process


@pytest.mark.parametrize("columns", [60, 100])
def test_help_shows_each_summary_whole(columns):
    words = " ".join(process("--help", COLUMNS=columns).out.split())
    for command in app.registered_commands:
        assert f"{command.callback.__name__} {command.callback.__doc__}" in words
