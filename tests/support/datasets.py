"""Random datasets for property tests, and a plain form to compare datasets in."""

from datetime import datetime

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute

AWKWARD = ["?", "NA", "None", "", " a", "a b", "it's", '"', "%", "{", "\\", "=1+1", "'=x", "@data", "1.0", "é", "a,b"]
texts = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cs"]), max_size=5)
plain_texts = st.text("abc,' =;é\"", min_size=1, max_size=4).map(lambda text: f"x{text}y")
_PATTERNS = {"yyyy-MM-dd": 86_400_000, "dd MMM yyyy HH:mm": 60_000, "yyyy-MM-dd'T'HH:mm:ss.SSS": 1}


@st.composite
def headers(draw, words, kinds):
    attributes = []
    for name in draw(st.lists(words, min_size=2, max_size=5, unique=True)):
        kind = draw(st.sampled_from(kinds))
        labels = tuple(draw(st.lists(words, min_size=1, max_size=4, unique=True))) if kind == "nominal" else ()
        pattern = draw(st.sampled_from(list(_PATTERNS))) if kind == "date" else None
        children = draw(headers(words, ("numeric", "nominal"))) if kind == "relational" else ()
        weight = draw(st.sampled_from([1.0, 1.0, 0.5])) if "relational" in kinds and kind != "relational" else 1.0
        attributes.append(Attribute(name, kind, labels, pattern, weight, children))
    return tuple(attributes)


@st.composite
def _encoded(draw, relation, attributes, words, may_be_sparse):
    rows = draw(st.integers(0 if may_be_sparse else 1, 5))
    values, pools = np.empty((rows, len(attributes))), {}
    for index, a in enumerate(attributes):
        if a.kind in ("string", "relational"):
            items = words if a.kind == "string" else _encoded(a.name, a.children, words, False)
            pools[index] = draw(st.lists(items, min_size=1, max_size=2))
        if a.kind == "numeric":
            cells = st.floats() | st.sampled_from([0.0, -0.0, 0.1])
        elif a.kind == "date":
            step = _PATTERNS[a.date_pattern]
            moments = st.datetimes(datetime(1901, 1, 1), datetime(2200, 1, 1))
            cells = moments.map(lambda moment, step=step: np.datetime64(moment, "ms").astype(int) // step * step)
        else:
            cells = st.integers(0, len(pools.get(index, a.labels)) - 1)
        values[:, index] = [draw(cells | st.just(np.nan)) for _ in range(rows)]
    weights = np.array([draw(st.sampled_from([1, 1, 1, 0, 0.1 + 0.2])) for _ in range(rows)], dtype=float)
    sparse_rows = (
        np.array([draw(st.booleans()) for _ in range(rows)]) if may_be_sparse and draw(st.booleans()) else None
    )
    if sparse_rows is None or not sparse_rows.any():
        return Encoded(relation, attributes, values, weights, -1, pools)
    return Encoded(relation, attributes, csr_matrix(values), weights, -1, pools, sparse_rows)


@st.composite
def datasets(draw, words=texts, kinds=("numeric", "nominal", "string", "date", "relational")):
    return Dataset.from_encoded(draw(_encoded(draw(words), draw(headers(words, kinds)), words, True)))


def described(data, signed_zero=False):
    """The relation, the attributes, the cells column by column, and the weights."""
    encoded = data.encode() if isinstance(data, Dataset) else data
    attributes, columns = [], []
    for index, (a, cells) in enumerate(zip(encoded.attributes, encoded.dense().T.tolist(), strict=True)):
        items = encoded.pools.get(index, a.labels)
        items = [described(bag, signed_zero)[1:] for bag in items] if a.kind == "relational" else items
        zero = -0.0 if signed_zero else 0.0
        columns.append([None if np.isnan(c) else items[int(c)] if items else repr(c + zero) for c in cells])
        attributes.append((a.name, a.kind, list(a.labels), a.date_pattern, a.weight))
    return encoded.relation, attributes, columns, encoded.weights.tolist()
