"""A `Port`, as a document and as JSON."""

from collections.abc import Iterator
from typing import Any

from wekabridge.report.comparison import caveats, comparison_json, setting_text
from wekabridge.report.document import BlankLine, Document, Paragraph, Preformatted
from wekabridge.report.scores import percent
from wekabridge.workflows.port import Port

_FIELDS = ("agreement", "self_agreement", "mean_difference", "self_difference", "differences", "native_learner")


def port_json(found: Port) -> dict[str, Any]:
    fields = {name: getattr(found, name) for name in _FIELDS}
    return {**comparison_json(found.comparison), **fields, "out": str(found.out)}


def port_document(found: Port) -> Document:
    place = f"Wrote {found.out}, which" if found.out else "The module in .source"
    yield Paragraph(setting_text(found.comparison))
    yield Preformatted(f"{place} defines model.")
    yield from map(Paragraph, _agreement_lines(found))
    yield from map(Paragraph, caveats(found.comparison))
    if found.differences:
        yield BlankLine()
        yield Paragraph("What must still differ:" if found.differing_rows else "What may differ on other rows:")
        for difference in found.differences:
            yield Paragraph(f"- {difference}")
    if found.differing_rows and found.native_learner:
        name = found.native_learner.partition("(")[0]
        yield BlankLine()
        yield Paragraph("Only a native learner can be exact. This one trains WEKA's own model, with no Java:")
        yield Preformatted(f"    from wekabridge import {name}\n    model = {found.native_learner}")


def _agreement_lines(found: Port) -> Iterator[str]:
    weka = found.comparison.results[0]
    rows = f"{found.differing_rows} of {len(weka.predictions.row)} differ"
    yield f"It agrees with {weka.learner} on {percent(found.agreement)} of rows ({rows})."
    if found.mean_difference is not None:
        yield f"Its predictions lie {found.mean_difference:.3g} from WEKA's on average."
    if found.self_difference is not None:
        yield f"The learner is random: with another seed, WEKA's lie {found.self_difference:.3g} from its own."
    elif found.self_agreement is not None:
        yield f"The learner is random: with another seed, WEKA agrees with itself on {percent(found.self_agreement)}."
    if weka.note:
        yield f"WEKA's learner: {weka.note}."
