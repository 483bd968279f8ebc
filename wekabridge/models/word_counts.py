"""The transform `WordCounts`: texts as vectors over a dictionary."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.transform import Transform


@dataclass(frozen=True, eq=False)
class WordCounts(Transform):
    """The output has the `kept` attributes first, and then one for each of the `words`."""

    texts: tuple[int, ...]
    kept: tuple[int, ...]
    words: tuple[str, ...] = field(repr=False)
    delimiters: str | None
    """The characters between words. None if a word is a run of the letters a to z."""
    lengths: tuple[int, ...]
    """How many neighbouring words make one entry of the dictionary."""
    is_lower_case: bool
    is_counting: bool
    """Otherwise a word is only present or absent."""
    is_logarithmic: bool
    factors: np.ndarray = field(repr=False)
    """For each word, such as its inverse document frequency."""
    length: float
    """The Euclidean length that each row's words are scaled to, or 0 for none."""
    trimmed: str = field(default="", repr=False)
    """The characters that are taken off both ends of an entry."""

    @property
    def pattern(self) -> str:
        """The regular expression of a word."""
        if self.delimiters is None:
            return "[A-Za-z]+"
        return f"[^{re.escape(self.delimiters)}]+" if self.delimiters else r"(?s)\A.*"

    def entries(self, text: str) -> list[str]:
        words = re.findall(self.pattern, text)
        sizes = [size for size in self.lengths if size <= len(words)]
        runs = (words[start : start + size] for size in sizes for start in range(len(words) - size + 1))
        entries = [" ".join(run).strip(self.trimmed) for run in runs]
        return [entry.lower() for entry in entries] if self.is_lower_case else entries

    def apply(self, rows: Encoded) -> Encoded:
        from scipy import sparse

        places = {word: place for place, word in enumerate(self.words)}
        texts = [(rows.pools[column], rows.column(column).tolist()) for column in self.texts]
        cells: list[float] = []
        columns, ends = [], [0]
        for row in range(len(rows.weights)):
            known = (pool[int(numbers[row])] for pool, numbers in texts if not math.isnan(numbers[row]))
            counts = Counter(places[entry] for text in known for entry in self.entries(text) if entry in places)
            present = sorted(counts)
            cells += self._weighted([counts[place] for place in present], present)
            columns += present
            ends.append(len(cells))
        vectors = sparse.csr_matrix((cells, columns, ends), (len(rows.weights), len(self.words)), float)
        values = sparse.hstack([sparse.csr_matrix(rows.values[:, list(self.kept)]), vectors], format="csr")
        pools = {at: rows.pools[source] for at, source in enumerate(self.kept) if source in rows.pools}
        header, is_sparse = self.header, np.ones(len(rows.weights), bool)
        return Encoded(header.relation, header.attributes, values, rows.weights, header.class_index, pools, is_sparse)

    def _weighted(self, counts: list[int], places: list[int]) -> list[float]:
        values = np.array(counts, float) if self.is_counting else np.ones(len(counts))
        if self.is_logarithmic:
            values = np.log(values + 1)
        values = values * self.factors[places]
        if self.length and len(values):
            with np.errstate(invalid="ignore"):
                values = values * self.length / math.sqrt(np.cumsum(values * values)[-1])
        return values.tolist()
