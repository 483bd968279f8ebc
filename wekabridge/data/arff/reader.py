"""`read_arff`, which cuts the rows into blocks and reads each with the quickest reader that can."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import IO, Any

import numpy as np

from wekabridge.data.arff.fast import FastReader
from wekabridge.data.arff.header import read_header
from wekabridge.data.arff.rows import Block, RowReader
from wekabridge.data.arff.tokens import check_line_length
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.read_options import Notes, ReadOptions
from wekabridge.errors import DataError
from wekabridge.utils.files import FilePath, Source, located, read_utf8, source_of
from wekabridge.utils.threads import core_count

_BLOCK_BYTES = 2**20
_KEEL_MISSING = re.compile(rb"<null>", re.I)


def read_arff(
    path: FilePath | IO[Any], *, class_name: str | None = None, encoding: str | None = None, like_weka: bool = False
) -> Dataset:
    """Read an ARFF file, plain or gzipped.

    Parameters
    ----------
    path
        A path, or a file that is open for reading as text or as bytes.
    class_name
        The class attribute. By default the last one, as in WEKA, or the one that KEEL's `@outputs` names.
    encoding
        Needed only if the file is not in UTF-8, UTF-16 or Windows-1252.
    like_weka
        Drop or shift values where WEKA does so silently, instead of raising `DataError`.

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> read_arff("arff_samples/loans.arff", class_name="home").labels
    ('rent', 'own')
    """
    with located(path):
        data = read(source_of(path), ReadOptions(encoding=encoding, like_weka=like_weka))
        return data if class_name is None else data.with_class(class_name)


def read(path: Source, options: ReadOptions) -> Dataset:
    return arff_dataset(read_utf8(path, options.encoding), options.like_weka)


def arff_dataset(content: bytes, like_weka: bool = False) -> Dataset:
    encoded, notes = _parsed(content, like_weka)
    del content  # frees a large file before its frame is built
    return replace(Dataset.from_encoded(encoded), notes=notes)


def _parsed(content: bytes, like_weka: bool) -> tuple[Encoded, Notes]:
    """Parse UTF-8 text whose lines end in line feeds."""
    header = read_header(content, like_weka)
    if header.is_keel:
        content = content[: header.end] + _KEEL_MISSING.sub(b"?", content[header.end :])
    reader = RowReader(header.attributes, like_weka)
    spans = _spans(content, header.end)
    block = _joined(_blocks(content, spans, reader), len(header.attributes), len(spans))
    encoded = Encoded(
        header.relation,
        header.attributes,
        block.values,
        block.weights,
        header.class_index,
        reader.pools,
        block.sparse_rows,
    )
    return encoded, Notes(omitted_texts=reader.omitted_texts)


def _spans(content: bytes, start: int) -> list[tuple[int, int]]:
    """Cut the rows into blocks, each after the first starting at a line feed."""
    # Each column costs some time in each block, so a wide table gets blocks of a few hundred rows.
    sample = content[start : start + 2**20]
    line_bytes = len(sample) // (sample.count(b"\n") + 1)
    spans, size = [], _BLOCK_BYTES * min(1 + line_bytes // 2048, 64)
    while start < len(content):
        end = content.find(b"\n", start + size)
        end = len(content) if end < 0 else end
        last_line = content.rfind(b"\n", start, end) + 1
        try:
            check_line_length(end - last_line)
        except DataError as error:
            raise error.at(None, content.count(b"\n", 0, last_line) + 1) from None
        spans.append((start, end))
        start = end
    return spans


def _blocks(content: bytes, spans: list[tuple[int, int]], reader: RowReader) -> Iterator[Block]:
    """Yield the rows of each span. pyarrow splits the next few on threads, and `reader` takes those that it cannot."""
    fast = FastReader(reader)
    # A bag is read once for each cell, not once for each distinct text.
    has_no_bags = all(attribute.kind != "relational" for attribute in reader.attributes)
    threads = min(core_count(), 8)
    line, counted = 1, 0
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[Any]] = deque()
        for position, (start, end) in enumerate(spans):
            while has_no_bags and len(ahead) <= threads and position + len(ahead) < len(spans):
                ahead.append(pool.submit(fast.split, content, *spans[position + len(ahead)]))
            table = ahead.popleft().result() if has_no_bags else None
            block = None if table is None else fast.read(table)
            if block is None:
                line, counted = line + content.count(b"\n", counted, start), start
                block = reader.read(content[start:end].decode(), line)
            yield block


def _joined(blocks: Iterable[Block], width: int, count: int) -> Block:
    """Join blocks. Dense ones go straight into one array, so that a large file is not held twice."""
    dense, rows = np.empty((0, width), order="F"), 0
    from_first_sparse: list[Block] = []
    weights = [np.ones(0)]
    for position, block in enumerate(blocks):
        weights.append(block.weights)
        if from_first_sparse or block.sparse_rows is not None:
            from_first_sparse.append(block)
            continue
        end = rows + len(block.values)
        if end > len(dense):
            # Space for the blocks to come, with a margin that costs nothing until it is touched.
            grown = np.empty((end + int(1.1 * len(block.values) * (count - position - 1)), width), order="F")
            grown[:rows] = dense[:rows]
            dense = grown
        dense[rows:end] = block.values
        rows = end
    if not from_first_sparse:
        return Block(dense[:rows], np.concatenate(weights))
    from scipy.sparse import csr_matrix, vstack

    parts = [Block(dense[:rows], np.ones(rows)), *from_first_sparse]
    flags = [np.zeros(len(part.weights), bool) if part.sparse_rows is None else part.sparse_rows for part in parts]
    values = vstack([csr_matrix(part.values) for part in parts], format="csr")
    return Block(values, np.concatenate(weights), np.concatenate(flags))


def translated_dataset(lines: list[tuple[int, str]], like_weka: bool) -> Dataset:
    """Read lines of ARFF that were made from another format. Each comes with the number of its original."""
    try:
        data = arff_dataset("\n".join(text for _, text in lines).encode(), like_weka)
    except DataError as error:
        raise DataError(error.message, line=error.line and lines[error.line - 1][0]) from None
    omitted = {name: lines[line - 1][0] for name, line in data.notes.omitted_texts.items()}
    return replace(data, notes=replace(data.notes, omitted_texts=omitted))
