"""C4.5's pair of files: NAME.names declares the attributes, and NAME.data or NAME.test holds the rows."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wekabridge.data.arff.reader import translated_dataset
from wekabridge.data.arff.tokens import quote
from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import ReadOptions
from wekabridge.errors import DataError
from wekabridge.utils.files import Source, located, name_of, read_text
from wekabridge.utils.text import quoted

_PIECE = re.compile(r"\\.|\|.*|[,:]|[^\\|,:]++")
_LEFT_OUT = (["ignore"], ["label"])


@dataclass(frozen=True)
class _Column:
    name: str
    values: list[str]
    """Its labels, or one word such as continuous."""


def has_names(path: Source) -> bool:
    """Return whether C4.5's declarations stand beside these rows.

    Many a .names file only describes its data in prose.
    """
    with suppress(DataError):
        _declared(read_text(_partner(path, ".names")))
        return True
    return False


def read(path: Source, options: ReadOptions) -> Dataset:
    is_names = (name_of(path) or "").lower().endswith(".names")
    names = path if is_names else _partner(path, ".names")
    values = _partner(path, ".data") if is_names else path
    with located(names):
        columns, class_name = _declared(read_text(names, options.encoding))
    with located(values):
        rows = _lines(read_text(values, options.encoding), ",")
        if not rows:
            raise DataError("has no rows. Check that the file is whole.")
        for line, cells in rows:
            if len(cells) != len(columns):
                message = f"expected {len(columns)} values, as the .names file declares, but found {len(cells)}."
                raise DataError(f"{message} Write ? for a missing one.", line=line)
        lines = _arff_lines(Path(name_of(names) or "").stem, columns, rows)
        return translated_dataset(lines, options.like_weka).with_class(class_name)


def _arff_lines(relation: str, columns: list[_Column], rows: list[tuple[int, list[str]]]) -> list[tuple[int, str]]:
    """Return the data as lines of ARFF, each with the line of its row, or 0 in the header."""
    kept = [position for position, column in enumerate(columns) if column.values not in _LEFT_OUT]
    lines = [(0, f"@relation {quote(relation)}")]
    lines += [(0, _declaration(columns[position], [cells[position] for _, cells in rows])) for position in kept]
    lines.append((0, "@data"))
    for line, cells in rows:
        lines.append((line, ",".join("?" if cells[position] == "?" else quote(cells[position]) for position in kept)))
    return lines


def _partner(path: Source, suffix: str) -> Path:
    given = Path(name_of(path) or "data")
    for partner in (given.with_suffix(suffix), given.with_suffix(suffix.upper())):
        if partner.is_file():
            return partner
    raise DataError(f"C4.5's data is two files, and {given.with_suffix(suffix).name} is not beside it. Put it there.")


def _lines(text: str, separators: str) -> list[tuple[int, list[str]]]:
    """Return the cells of each line that is not blank, without comments and the final full stop. A colon is a cell."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        cells = [""]
        for piece in _PIECE.findall(line):
            if piece in (",", ":") and piece in separators:
                cells += [":", ""] if piece == ":" else [""]
            elif piece[0] != "|":
                cells[-1] += piece
        cells[-1] = re.sub(r"(?<!\\)\.$", "", cells[-1].rstrip())
        if cells != [""]:
            found.append((number, [re.sub(r"\\(.)", r"\1", cell.strip()) for cell in cells]))
    return found


def _declared(text: str) -> tuple[list[_Column], str]:
    """Return the columns of the rows, and the name of the class.

    A list goes on in the next line after a comma or a colon.
    """
    entries: list[tuple[int, list[str]]] = []
    for line, cells in _lines(text, ",:"):
        previous = entries[-1][1] if entries else []
        if previous and previous[-1] == "":
            previous[-1:] = cells
        else:
            entries.append((line, cells))
    if len(entries) < 2 or ":" in entries[0][1]:
        raise DataError("is not C4.5's list of classes and attributes. If it is prose, give the .data file a header.")
    columns = []
    for line, cells in entries[1:]:
        if cells[1:2] != [":"] or ":" in cells[2:] or not all(cells) or cells[2].startswith("="):
            raise DataError(f"{quoted(cells[0])} is not an attribute. Write one as in `age: continuous.`", line=line)
        columns.append(_Column(cells[0], cells[2:]))
    classes = entries[0][1]
    if len(classes) > 1:
        return [*columns, _Column("Class", classes)], "Class"
    if classes[0] not in [column.name for column in columns]:
        message = f"{quoted(classes[0])} is neither a list of classes nor an attribute. Put the classes first."
        raise DataError(message, line=entries[0][0])
    return columns, classes[0]


def _declaration(column: _Column, cells: list[str]) -> str:
    labels, word = column.values, ",".join(column.values).lower()
    if word == "continuous":
        return f"@attribute {quote(column.name)} numeric"
    if re.fullmatch(r"discrete +\d+", word):
        labels = [label for label in dict.fromkeys(cells) if label != "?"]
    return f"@attribute {quote(column.name)} {{{','.join(map(quote, labels))}}}"
