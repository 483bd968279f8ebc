"""A Knowledge Flow layout as steps and connections, from JSON (.kf), XML (.kfml) or the binary .kf before WEKA 3.8."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from wekabridge.data.xml_tree import parse_xml
from wekabridge.errors import DataError
from wekabridge.legacy.excerpts import Excerpts
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.legacy.setups.component import Component
from wekabridge.utils.files import JAVA_OBJECT

_COMPONENTS = ("wrappedAlgorithm", "classifier", "classifierTemplate", "filter", "loader")
_FIELDS = {
    "m_classColumn": "classColumn",
    "m_numFolds": "folds",
    "m_randomSeed": "seed",
    "m_preserveOrder": "preserveOrder",
    "m_trainPercentage": "trainPercent",
}
_CSV_RANGES = {"m_NominalAttributes": "-N", "m_StringAttributes": "-S", "m_dateAttributes": "-D"}


@dataclass(eq=False)
class FlowStep:
    kind: str
    """Its class without the package, such as Loader."""
    name: str
    settings: dict[str, str]
    component: Component | None = None
    inputs: list[tuple[str, "FlowStep"]] = field(default_factory=list)
    """The kind of each connection that arrives, and the step that it comes from."""


@dataclass(frozen=True)
class FlowLayout:
    steps: list[FlowStep]
    version: str = ""


def is_layout(content: bytes) -> bool:
    start = content[:10_000].replace(b"\0", b"")
    if content.startswith(JAVA_OBJECT):
        return b"weka.gui.beans.BeanInstance" in start
    return b'class="weka.gui.beans.' in start or bool(re.search(rb'"flow_name"\s*:', start))


def read_layout(content: bytes | str) -> FlowLayout:
    """Read a layout from its bytes if it is binary, or else from its text."""
    try:
        if isinstance(content, bytes):
            return _from_binary(content)
        return _from_xml(content) if content.lstrip().startswith("<") else _from_json(content)
    except json.JSONDecodeError as error:
        raise DataError(f"is not whole JSON ({error.msg}). Save the layout again.", line=error.lineno) from None
    except (LookupError, AttributeError, TypeError, RecursionError) as error:
        raise DataError(f"lacks a part of a layout ({error}). Save it again from the Knowledge Flow.") from None


def _kind(class_name: str) -> str:
    package, _, name = class_name.rpartition(".")
    return name if package in ("weka.gui.beans", "weka.knowledgeflow.steps") else class_name


def _from_json(text: str) -> FlowLayout:
    if "\\\\'" not in text:
        text = text.replace("\\'", "'")  # JSON does not allow a backslash before a single quote
    entries = json.loads(text, strict=False)["steps"]
    steps = {}
    for entry in entries:
        properties = entry["properties"]
        step = FlowStep(_kind(entry["class"]), properties["name"], {key: str(v) for key, v in properties.items()})
        step.settings["folds"] = step.settings.get("numFolds", "10")
        for inner in (properties[key] for key in _COMPONENTS if key in properties):
            step.component = Component(str(inner["class"]), str(inner.get("options", "")))
            step.settings["file"] = str(inner.get("filePath", ""))
        steps[step.name] = step
    for entry in entries:
        for connection, targets in entry.get("connections", {}).items():
            for target in targets:
                steps[target].inputs.append((connection, steps[entry["properties"]["name"]]))
    return FlowLayout(list(steps.values()))


def _children(element: Any) -> dict[str, Any]:
    return {child.get("name"): child for child in element}


def _from_xml(text: str) -> FlowLayout:
    root, steps = parse_xml(text), {}
    for instance in map(_children, root[0]):
        bean, kind = _children(instance["bean"]), _kind(instance["bean"].get("class"))
        name = instance["custom_name"].text if "custom_name" in instance else kind
        step = FlowStep(kind, name or kind, {key: child.text or "" for key, child in bean.items()})
        for inner in (bean[key] for key in _COMPONENTS if key in bean):
            step.component = Component.of_xml(inner)
            step.settings["file"] = inner.findtext("object[@name='file']", "")
        steps[instance["id"].text] = step
    for link in (_children(item) for item in root[1] if item.get("class") == "weka.gui.beans.BeanConnection"):
        source, target = (steps.get(link[end].text) for end in ("source_id", "target_id"))
        if source is None or target is None:
            raise DataError("has steps in a group (MetaBean), which a study cannot follow. Ungroup them, and save it.")
        target.inputs.append((link["eventname"].text, source))
    return FlowLayout(list(steps.values()), root.get("version", ""))


def _from_binary(content: bytes) -> FlowLayout:
    stream, steps = Excerpts(content, 2), {}
    for instance in items_of(stream.objects[0]):
        bean = instance.m_bean
        settings = {key: str(bean.fields[name]) for name, key in _FIELDS.items() if name in bean.fields}
        name = bean.m_visual.get("m_visualName") if bean.get("m_visual") else None
        step = steps[instance] = FlowStep(_kind(bean.class_name), str(name or bean.short_name), settings)
        if inner := bean.get("m_ClassifierTemplate") or bean.get("m_Classifier") or bean.get("m_Filter"):
            step.component = Component(inner.class_name, content=stream.stream_of(inner))
        elif loader := bean.get("m_Loader"):
            step.component = Component(loader.class_name, _loader_options(loader))
            settings["file"] = str(loader.get("m_File") or "")
    for link in items_of(stream.objects[1]):
        steps[link.m_target].inputs.append((str(link.m_eventName), steps[link.m_source]))
    return FlowLayout(list(steps.values()))


def _loader_options(loader: JavaObject) -> str:
    if loader.get("m_MissingValue", "?") != "?" or loader.get("m_FieldSeparator", ",") != ",":
        raise DataError("its CSVLoader has options of its own. Save the layout as XML.")
    ranges = {flag: items_of(loader.get(n).m_RangeStrings) for n, flag in _CSV_RANGES.items() if loader.get(n)}
    return " ".join(f"{flag} {','.join(parts)}" for flag, parts in ranges.items() if parts)
