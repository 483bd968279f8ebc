"""`load_model`: a `Model` from any file that holds one."""

import codecs
from typing import Any, Literal

from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.data.encoded import Encoded
from wekabridge.data.reading import read_data
from wekabridge.errors import DataError, UsageError
from wekabridge.jvm.own_jars import Jars
from wekabridge.learners.java_model import JavaModel, plain_model
from wekabridge.legacy.output.printed_tree import has_printed_tree, printed_tree
from wekabridge.legacy.output.reader import read_runs
from wekabridge.legacy.saved_model import check_not_another_format, read_saved_model
from wekabridge.models.model import Model
from wekabridge.models.shapes import read_model_file
from wekabridge.models.trees.tree import Tree, single_tree
from wekabridge.utils.files import JAVA_OBJECT, FilePath, located, read_bytes
from wekabridge.utils.text import quoted

Engine = Literal["auto", "python", "java"]


def load_model(
    path: FilePath, *, data: Any = None, engine: Engine = "auto", weka: FilePath | None = None, jars: Jars = None
) -> Model:
    """Open a .model file, a model that was saved as JSON, or the first tree that is printed in a saved output.

    Parameters
    ----------
    path
        The file.
    data
        The training data, for a model that was saved with no header.
    engine
        "python" or "java". By default Java is used only for a model that needs it.
    weka
        The WEKA release, as a version or a jar.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.

    Returns
    -------
    Model
        It predicts, and can be saved.

    Examples
    --------
    >>> from wekabridge import load_model
    >>> load_model("arff_samples/students-j48.txt").labels
    ('excellent', 'very-good', 'good', 'fair', 'fail')
    """
    return model_and_reason(path, data, engine, weka, jars)[0]


def model_and_reason(
    path: FilePath, data: Any, engine: Engine, weka: FilePath | None, jars: Jars
) -> tuple[Model, str | None]:
    """Return the model, and why it needs Java if Java was used without being asked for."""
    if engine not in ("auto", "python", "java"):
        raise UsageError(f"`engine` is auto, python or java, not {quoted(engine)}.")
    content = read_bytes(path)
    with located(path):
        if content.startswith(JAVA_OBJECT):
            training = None if data is None else read_data(data).encode()
            return _open_serialised(path, content, training, engine, weka, jars)
        check_not_another_format(content)
        if engine == "java":
            raise DataError("is not a model that WEKA saved, so Java cannot run it. Leave out `engine`.")
        if _is_json(content):
            return read_model_file(path), None
        runs = read_runs(path)
        return printed_tree(next(filter(has_printed_tree, runs), runs[0])), None


def _is_json(content: bytes) -> bool:
    return content[:200].lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"{")


def _open_serialised(
    path: FilePath, content: bytes, data: Encoded | None, engine: Engine, weka: FilePath | None, jars: Jars
) -> tuple[Model, str | None]:
    saved, reason = read_saved_model(content, data.header if data else None), None
    if engine != "java":
        try:
            return plain_model(saved.item, saved.header, content, weka), None
        except NotModelled as refusal:
            if engine == "python":
                raise NotModelled(f"{path}: {refusal}") from None
            reason = str(refusal)
    return JavaModel.of_saved(saved, content, weka, data, jars), reason


def read_tree(path: FilePath, *, weka: FilePath | None = None, jars: Jars = None, data: Any = None) -> Tree:
    """Open a file that holds one tree, as `load_model` does.

    Parameters
    ----------
    path
        The file.
    weka
        The WEKA release, as a version or a jar.
    jars
        Further classes: jars, packages' zips, folders of classes, or names of packages that WEKA has installed.
    data
        The training data, for a model that was saved with no header.

    Examples
    --------
    >>> from wekabridge import read_tree
    >>> tree = read_tree("arff_samples/students-j48.txt")
    >>> tree.kind
    'J48'
    """
    tree = single_tree(load_model(path, data=data, weka=weka, jars=jars))
    if tree is None:
        raise DataError("holds no single tree. Open it with load_model, or give a model of J48 or another tree.", path)
    return tree
