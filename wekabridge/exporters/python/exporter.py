"""`PythonExporter`: one file that needs only the standard library."""

import json
import math
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, Header
from wekabridge.data.time_zones import zone_named
from wekabridge.errors import LearnerError
from wekabridge.exporters.exporter import Exporter, columns_of, outcomes_of
from wekabridge.exporters.python import runtime
from wekabridge.exporters.python.shapes import SHAPES, defined
from wekabridge.exporters.python.source import Code, Source, listing
from wekabridge.models.condition import OTHER
from wekabridge.models.model import Model

_INTRODUCTION = '''"""A model that wekabridge exported. It needs Python 3.9 or later, and no other package.

A row is a dictionary by attribute name. None is a missing value, and so is an unknown label.
`predict` stands at the end, after the model's numbers. Those name attributes, labels and classes by position.
"""
'''

_FOR_CLASSES = '''def predict_proba(row: Mapping) -> list:
    """Return the probability of each of LABELS, in that order. All are 0 for a row that is left unclassified."""
    return {model}(encoded(row, ATTRIBUTES))


def predict(row: Mapping) -> Any:
    """Return the most probable label, or the first of equally probable ones. None means unclassified."""
    probabilities = predict_proba(row)
    top = max(probabilities)
    return LABELS[probabilities.index(top)] if top > 0 else None
'''

_FOR_NUMBERS = '''def predict(row: Mapping) -> Any:
    """Return the predicted number, or None if the model has no answer."""
    (number,) = {model}(encoded(row, ATTRIBUTES))
    return None if isnan(number) else number
'''

_DRIVER = """
import json, runpy, sys
predict = runpy.run_path(sys.argv[1])["predict"]
names, rows = json.load(sys.stdin)
json.dump([predict(dict(zip(names, row))) for row in rows], sys.stdout)
"""


class PythonExporter(Exporter):
    name = "Python"
    shapes = SHAPES

    def write(self, model: Model, path: Path) -> None:
        source = Source()
        source.function(runtime.encoded)
        ending = (_FOR_CLASSES if model.labels else _FOR_NUMBERS).format(model=defined(source, model))
        constants = f"LABELS = {model.labels!r}\n\n" if model.labels else ""
        constants += "# The name, the kind, each label's position, what an unknown label becomes, and the time zone.\n"
        constants += f"ATTRIBUTES = {_attributes(model.header)}\n"
        parts = [f"{_INTRODUCTION}\n{source.functions()}", f"{constants}\n{source.definitions()}", ending]
        path.write_bytes("\n\n".join(parts).encode())

    def run(self, path: Path, model: Model, rows: Encoded) -> np.ndarray:
        """Run the file in a separate Python, which sees no installed package."""
        columns = columns_of(rows)
        table = list(zip(*columns.values(), strict=True)) or [()] * len(rows.weights)
        command = [sys.executable, "-I", "-S", "-c", _DRIVER, str(path)]
        done = subprocess.run(command, input=json.dumps([list(columns), table]).encode(), capture_output=True)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise LearnerError(f"The exported file fails on these rows ({reason}). Look for extreme values in them.")
        return outcomes_of(json.loads(done.stdout), model)


def _attributes(header: Header) -> Code:
    rows = []
    for at, attribute in enumerate(header.attributes):
        kind = "unused" if at == header.class_index or attribute.kind == "relational" else attribute.kind
        labels = {label: position for position, label in enumerate(attribute.labels)} if kind == "nominal" else {}
        rows.append([attribute.name, kind, labels, labels.get(OTHER, math.nan), _zone(attribute)])
    return listing(rows, map(str, range(len(rows))))


def _zone(attribute: Attribute) -> str | int:
    """Return the name of its time zone, or if its clocks never change, the minutes by which it is ahead of UTC."""
    offset = zone_named(attribute.time_zone).utcoffset(None)
    return attribute.time_zone if offset is None else offset // timedelta(minutes=1)
