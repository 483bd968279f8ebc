"""Remove and RemoveUseless, which drop attributes."""

from wekabridge.algorithms.algorithm import Filter, NotModelled
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import PipelineStep, Preparation, Setting, bundled
from wekabridge.algorithms.filters.columns import attributes_in, kept_columns, named_in, range_flags
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.transform import Transform

OPTIONS = (Option("-V", "invert_selection", False), Option("-R", "attribute_indices", ""))


def fit(data: Encoded, attribute_indices: str = "", invert_selection: bool = False) -> list[Transform]:
    """Return the map that keeps the other attributes, or with -V the named ones.

    With -V the attributes come in the order in which they are named, unless as many are named as there are.
    """
    count = len(data.attributes)
    kept = named_in(attribute_indices, count) if invert_selection else attributes_in(attribute_indices, count, True)
    if len(kept) == count:
        kept = list(range(count))
    if len(set(kept)) < len(kept):
        raise LearnerError(f"Remove -V -R {attribute_indices} names an attribute twice. Name each once.")
    class_index = kept.index(data.class_index) if data.class_index in kept else -1
    return kept_columns(data.header, Header(data.relation, tuple(data.attributes[at] for at in kept), class_index))


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    return kept_columns(before, after)


def read_useless(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    if any(attribute.kind == "string" for attribute in after.attributes):
        raise NotModelled("RemoveUseless on text runs only in Java, where it gives a new row the text of an old one.")
    return kept_columns(before, after)


def equivalent(settings: Settings, header: Header) -> Preparation:
    ranges, is_inverted = settings["attribute_indices"], settings["invert_selection"]
    dropped = attributes_in(ranges, len(header.attributes), is_inverted)
    require(header.class_index not in dropped, "Remove would drop the class")
    names = [header.attributes[at].name for at in dropped]
    columns = Setting("columns", names, range_flags(ranges, is_inverted))
    step = PipelineStep("selection", bundled("columns.Without"), "Remove", (columns,))
    return Preparation((step,), steps.with_attributes_replaced(header, {name: [] for name in names}))


REMOVE = Filter(
    "weka.filters.unsupervised.attribute.Remove",
    "Drops the named attributes",
    options=OPTIONS,
    read=read,
    fit=fit,
    equivalent=equivalent,
)
REMOVE_USELESS = Filter(
    "weka.filters.unsupervised.attribute.RemoveUseless", "Drops attributes that hardly vary", read=read_useless
)
