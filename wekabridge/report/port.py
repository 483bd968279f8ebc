"""A `Port`, for the terminal and as JSON."""

from typing import Any

from wekabridge.report.comparison import comparison_document, heading, show_caveats
from wekabridge.report.figures import percent
from wekabridge.report.terminal import say
from wekabridge.workflows.port import Port

_FIELDS = ("agreement", "self_agreement", "mean_difference", "self_difference", "differences", "native_learner")


def port_document(found: Port) -> dict[str, Any]:
    own = {name: getattr(found, name) for name in _FIELDS}
    return {**comparison_document(found.comparison), **own, "out": str(found.out)}


def show_port(found: Port) -> None:
    weka = found.comparison.results[0]
    say(heading(found.comparison))
    place = f"Wrote {found.out}, which" if found.out else "The module in .source"
    say(f"{place} defines model.", wrap=False)
    rows = f"{found.differing_rows} of {len(weka.predictions.row)} differ"
    say(f"It agrees with {weka.learner} on {percent(found.agreement)} of rows ({rows}).")
    if found.mean_difference is not None:
        say(f"Its predictions lie {found.mean_difference:.3g} from WEKA's on average.")
    if found.self_difference is not None:
        say(f"The learner is random: with another seed, WEKA's lie {found.self_difference:.3g} from its own.")
    elif found.self_agreement is not None:
        say(f"The learner is random: with another seed, WEKA agrees with itself on {percent(found.self_agreement)}.")
    if weka.note:
        say(f"WEKA's learner: {weka.note}.")
    show_caveats(found.comparison)
    if found.differences:
        say("\nWhat must still differ:" if found.differing_rows else "\nWhat may differ on other rows:")
        for difference in found.differences:
            say(f"- {difference}")
    if found.differing_rows and found.native_learner:
        say("\nOnly a native learner can be exact. This one trains WEKA's own model, with no Java:")
        say(
            f"    from wekabridge import {found.native_learner.partition('(')[0]}\n    model = {found.native_learner}",
            wrap=False,
        )
