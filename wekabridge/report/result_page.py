"""A page for a result that has none of its own: what its command prints, and its plots."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path

from matplotlib.figure import Figure

from wekabridge.errors import DataError, UsageError
from wekabridge.experiment.store import open_store
from wekabridge.report.displays import blocks_of, display_of, files_of, plots_of
from wekabridge.report.flags import speaking_to_python
from wekabridge.report.images import as_image
from wekabridge.report.pages import rendered
from wekabridge.utils.files import FilePath, read_bytes, write_text
from wekabridge.utils.provenance import library_versions

_MARK = b'<meta name="generator" content="wekabridge">'


def write_result_page(result: object, out: FilePath, command: str | None) -> Path:
    """Write the page, which is named for the kind of result, and the files that go with it."""
    noun, files = display_of(result).noun, files_of(result)
    with nullcontext() if command else speaking_to_python():
        blocks = blocks_of(result)
    pictures = {}
    for kind, draw in plots_of(result).items():
        with suppress(UsageError):  # it does not suit this result
            pictures[kind] = _picture(draw, result)
    version = library_versions()["wekabridge"]
    facts = {"title": noun.capitalize(), "command": command, "files": list(files), "version": version}
    page = rendered("result.html", blocks=blocks, pictures=pictures, **facts)
    path = Path(out) / f"{noun.replace(' ', '-')}.html"
    with open_store(out):
        _check_replaceable(path, [path.with_name(name) for name in files])
        for name, text in {path.name: page, **files}.items():
            write_text(path.with_name(name), text)
    return path


def _check_replaceable(page: Path, others: list[Path]) -> None:
    if page.is_file() and _MARK in read_bytes(page):
        return
    for path in (page, *others):
        if path.exists():
            raise DataError("was not written by wekabridge, and would be replaced. Choose another `out`.", path)


@as_image
def _picture(draw: Callable[..., object], result: object) -> Figure:
    figure = Figure((8, 4), layout="constrained")
    ax = figure.add_subplot()
    draw(ax, result)
    if ax.containers and ax.yaxis_inverted():  # bars, each on a line of its own
        figure.set_figheight(0.9 + 0.36 * len(ax.get_yticks()))
    elif not ax.axison:  # a tree, or the panels of ROC curves
        figure.set_figheight(5.5)
    return figure
