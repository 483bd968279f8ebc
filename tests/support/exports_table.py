"""The manual's table of what exports to what, as the exporters give it."""

from wekabridge.exporters.lookup import EXPORTERS, exporter_for
from wekabridge.models.model import Model
from wekabridge.models.transform import Transform


def shape_table() -> str:
    exporters = [exporter_for(ending) for ending in EXPORTERS]
    shapes = [shape for shape in exporter_for(".py").shapes if issubclass(shape, Model | Transform)]
    lines = [["Shape", *(f"`{ending}`" for ending in EXPORTERS)]]
    for shape in shapes:
        cells = (exporter.limits.get(shape, "yes") if shape in exporter.shapes else "no" for exporter in exporters)
        lines.append([shape.__name__, *cells])
    header, *rows = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([header, "|---" * len(lines[0]) + "|", *rows]) + "\n"
