"""Finding the formulas of an .xls workbook that were never calculated. The records are those of [MS-XLS]."""

import struct
from collections.abc import Iterator

import olefile

from wekabridge.data.tables.workbook import unsaved_formula

_FORMULA, _END, _SHEET, _CALCULATED_BY = 0x0006, 0x000A, 0x0085, 0x01C1
_PLACEHOLDERS = (bytes(8), b"\x03\x00\x00\x00\x00\x00\xff\xff")
"""The number 0 and the empty text, which programs write in place of a result."""


def check_formulas(content: bytes, sheet: int) -> None:
    """Raise `DataError` if the sheet at this position has formulas, and all of them have a placeholder.

    A spreadsheet notes its own version in a workbook that it has calculated, and other programs do not.
    """
    with olefile.OleFileIO(content) as container:
        stream = container.openstream("Workbook").read() if container.exists("Workbook") else b""
    records = list(_records(stream, 0))
    starts = [int.from_bytes(data[:4], "little") for kind, data in records if kind == _SHEET]
    if not starts or any(kind == _CALCULATED_BY and any(data[4:]) for kind, data in records):
        return
    formulas = [data for kind, data in _records(stream, starts[sheet]) if kind == _FORMULA]
    if formulas and all(data[6:14] in _PLACEHOLDERS for data in formulas):
        row, column = struct.unpack_from("<HH", formulas[0])
        raise unsaved_formula(row + 1, column + 1)


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """The kind and the data of each record of one part: a sheet, or that for the whole workbook."""
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        if kind == _END:
            return
        yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size
