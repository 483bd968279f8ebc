"""InputMappedClassifier matches new rows to its training header by name, which every Model does anyway."""

from collections import Counter
from dataclasses import fields, replace
from typing import Any

from wekabridge.algorithms.algorithm import BOTH, Algorithm, NotModelled
from wekabridge.algorithms.registry import model_of
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.neighbours import Neighbours, has_neighbours
from wekabridge.models.word_counts import WordCounts
from wekabridge.utils.text import quoted


def read(saved: JavaObject, header: Header) -> Model:
    model_header = header_of(saved.m_modelHeader)
    for names in (
        [attribute.name for attribute in model_header.attributes],
        *(a.labels for a in model_header.attributes),
    ):
        trimmed = (name.strip() if saved.m_trim else name for name in names)
        for name, count in Counter(name.casefold() if saved.m_ignoreCase else name for name in trimmed).items():
            if count > 1:
                raise NotModelled(
                    f"An InputMappedClassifier that takes two names for {quoted(name)} runs only in Java."
                )
    return _given_dense_rows(model_of(saved.m_Classifier, model_header))


def _given_dense_rows(part: Any) -> Any:
    """Return a model, or a part of one, as it acts on dense rows.

    This wrapper passes on each new row as a dense one. Only IBk can tell, unless words are counted before it.
    """
    if isinstance(part, Neighbours):
        return replace(part, skips_last_zeros=False)
    counts_words = isinstance(part, Filtered) and any(isinstance(step, WordCounts) for step in part.transforms)
    if counts_words or not has_neighbours(part):
        return part
    if isinstance(part, tuple):
        return tuple(map(_given_dense_rows, part))
    return replace(part, **{field.name: _given_dense_rows(getattr(part, field.name)) for field in fields(part)})


def unwrapped(saved: JavaObject) -> JavaObject:
    """Return the learner that gives a saved object's labels.

    Any other wrapper takes the most probable class instead.
    """
    return unwrapped(saved.m_Classifier) if saved.is_a(ALGORITHM.class_name) else saved


ALGORITHM = Algorithm(
    "weka.classifiers.misc.InputMappedClassifier", "A learner that matches columns by name", BOTH, read=read
)
