"""Sparse data is never made dense as a whole, and gives the results of its dense form."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from pyarrow import parquet

from wekabridge import DataError, Dataset, compare, read_arff, read_data, train, write_data
from wekabridge.algorithms import tallies
from wekabridge.algorithms.equivalents import encoding
from wekabridge.algorithms.filters import mdl_cuts
from wekabridge.algorithms.kernels import table as kernel_table
from wekabridge.data import encoded
from wekabridge.data.columns import rows_of
from wekabridge.data.tables import listed_cells

from support.datasets import datasets, described
from support.helpers import ask_weka, written
from support.native import difference
from support.sparse_samples import sparse_arff


def sample(tmp_path, kind, rows=120, width=60):
    return read_arff(written(tmp_path / f"{kind}.arff", sparse_arff(rows, width, 6, kind=kind)))


def dense_form(data):
    return Dataset.from_encoded(replace(data.encode(), values=data.encode().dense(), sparse_rows=None))


def probabilities(data, learner):
    return compare(data, learner, folds=2).results[0].predictions.probabilities


@given(datasets())
@settings(max_examples=100)
def test_parquet_with_lists_loses_nothing(tmp_path, monkeypatch, data):
    monkeypatch.setattr(listed_cells, "_MOST_PLAIN_CELLS", 0)
    write_data(data, tmp_path / "d.parquet", overwrite=True)
    back = read_data(tmp_path / "d.parquet")
    assert described(back, signed_zero=True) == described(data, signed_zero=True)
    assert np.array_equal(back.sparse_rows, data.sparse_rows) and back.class_name == data.class_name


@pytest.mark.parametrize(
    ("indices", "values"),
    [([60], [1.0]), ([99], [1.0]), ([1, 1], [1.0, 2.0]), ([3], [2.0]), ([1], []), (None, None), ([None], [1.0])],
)
def test_lists_that_do_not_fit_the_header_are_refused(tmp_path, monkeypatch, indices, values):
    monkeypatch.setattr(listed_cells, "_MOST_PLAIN_CELLS", 0)
    write_data(sample(tmp_path, "mixed", rows=2), tmp_path / "d.parquet")
    table = parquet.read_table(tmp_path / "d.parquet")
    table = table.set_column(0, "_sparse_indices", pa.array([[0], indices]))
    parquet.write_table(table.set_column(1, "_sparse_values", pa.array([[1.0], values])), tmp_path / "d.parquet")
    with pytest.raises(DataError, match="do not fit its header"):
        read_data(tmp_path / "d.parquet")


@pytest.mark.parametrize("rows", [slice(None), slice(5, 50, 2), np.array([7, 3, 3, 0]), np.arange(0)])
def test_rows_are_taken_as_pandas_takes_them(tmp_path, rows):
    data = sample(tmp_path, "weights").with_column("text", pd.Series(["a", None] * 60, dtype=object))
    taken = rows_of(data.X, rows)
    pd.testing.assert_frame_equal(taken, data.X.iloc[rows])
    assert taken.attrs == data.X.attrs


@pytest.mark.parametrize("kind", ["counts", "gaps", "weights"])
@pytest.mark.parametrize(
    "learner",
    [
        "J48",
        "NaiveBayes -K",
        "BayesNet",
        "FilteredClassifier -F 'weka.filters.supervised.attribute.Discretize -K' -W NaiveBayes",
        "FilteredClassifier -F weka.filters.unsupervised.attribute.Normalize -W NaiveBayes",
    ],
)
def test_a_native_learner_gives_the_bits_of_the_dense_form(tmp_path, monkeypatch, kind, learner):
    data, learner = sample(tmp_path, kind), "native:" + learner.replace("'", '"')
    expected = probabilities(dense_form(data), learner)
    monkeypatch.setattr(encoded, "DENSE_CELLS_AT_ONCE", 500)
    monkeypatch.setattr(tallies, "DENSE_CELLS_AT_ONCE", 200)
    monkeypatch.setattr(mdl_cuts, "_CELLS_AT_ONCE", 500)
    monkeypatch.setattr(kernel_table, "MOST_DENSE_CELLS", 0)
    assert probabilities(data, learner).tobytes() == expected.tobytes()


@pytest.mark.parametrize("kind", ["counts", "flags", "mixed", "weights"])
@pytest.mark.parametrize("tree", ["J48", "J48 -U -B -M 1", "RandomTree"])
def test_a_tree_on_a_sparse_table_equals_wekas(tmp_path, monkeypatch, kind, tree):
    monkeypatch.setattr(kernel_table, "MOST_DENSE_CELLS", 0)
    assert not isinstance(kernel_table.small_table_of(sample(tmp_path, kind).encode()).ranks, np.ndarray)
    assert difference(tmp_path / f"{kind}.arff", tree, folds=2) == ""


@pytest.mark.parametrize("kind", ["counts", "weights"])
def test_the_equivalent_of_naive_bayes_counts_zeros_as_it_would_sum_them(tmp_path, kind):
    data = sample(tmp_path, kind)
    ours, expected = (probabilities(rows, "sklearn:NaiveBayes") for rows in (data, dense_form(data)))
    np.testing.assert_allclose(ours, expected, atol=1e-9)


def test_the_equivalent_of_a_stump_counts_zeros_as_it_would_sum_them(tmp_path, monkeypatch):
    data = sample(tmp_path, "mixed")
    expected = probabilities(data, "sklearn:DecisionStump")
    monkeypatch.setattr(encoding, "MAX_DENSE_CELLS", 0)
    assert probabilities(data, "sklearn:DecisionStump").tobytes() == expected.tobytes()


def test_sparse_indicators_are_the_dense_ones(tmp_path, monkeypatch):
    data = sample(tmp_path, "gaps").with_column("w10", pd.Categorical(list("abc") * 40))
    expected = encoding.Indicators(impute=True).fit_transform(data.X)
    monkeypatch.setattr(encoding, "MAX_DENSE_CELLS", 0)
    np.testing.assert_allclose(encoding.Indicators().fit_transform(data.X).toarray(), expected, atol=1e-12)


@pytest.mark.parametrize("release", [None, "3.6.14"])
def test_sparse_rows_with_texts_pass_through_weka_unchanged(tmp_path, release):
    header = "@relation r\n@attribute t string\n@attribute x real\n@attribute c {a,b}\n@data\n"
    path = written(tmp_path / "d.arff", header + "{0 one,1 2.5}\ntwo,0,b\n{0 three,1 ?,2 b}\n{0 one}\n")
    data = read_arff(path).encode()
    back = ask_weka("crossed", data, release=release)
    assert described(back) == described(data) and back.sparse_rows.tolist() == [True, False, True, True]


def through_parquet(data, folder):
    write_data(data, folder / "d.parquet", overwrite=True)
    read_data(folder / "d.parquet")


def through_a_native_learner(data, folder):
    train(data, "native:J48").predict(data)


def through_an_equivalent(data, folder):
    probabilities(data, "sklearn:NaiveBayes")


@pytest.mark.parametrize("work", [through_parquet, through_a_native_learner, through_an_equivalent])
def test_memory_is_far_less_than_a_dense_array(tmp_path, work):
    rows, width = 12_000, 1000
    data = sample(tmp_path, "counts", rows, width)
    work(data.take(slice(rows // 2)), tmp_path)  # imports and compiles
    tracemalloc.start()
    try:
        work(data, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < rows * width * 8 / 3
    finally:
        tracemalloc.stop()
