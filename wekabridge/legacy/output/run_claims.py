"""What a saved run claims: each of its printed figures as a `Claim`."""

import re
from dataclasses import replace

from wekabridge.evaluation.claims import Claim, Origin
from wekabridge.legacy.output.figures import COLUMNS, SUMMARY
from wekabridge.legacy.output.precision import claim_of
from wekabridge.legacy.output.run import Key, Run
from wekabridge.legacy.output.sections import Lines

FIGURE = re.compile(r"(-?\d++(?:\.\d++)?(?:e-?\d{1,3}(?!\d))?)", re.I)
_EXPERIMENT_DECIMALS = 6
_NOT_A_RESULT = re.compile(r"=+ .* =+$|Time taken|Elapsed time|Time: \d+ min|\W*$")
FOLD_KEYS: dict[str, Key] = {
    name: (title, None) for title, name in (SUMMARY | COLUMNS).items() if name and not name.endswith("_cost")
}
"""The measures of an experiment that are compared, with the figures of a summary that they equal."""


def claims(run: Run) -> list[Claim]:
    setup = run.setup
    origin = Origin(setup.scheme, setup.relation, run.mode, setup.folds, setup.percent, setup.seed)
    found = [claim_of(key, figure, run.name_of(key)) for key, figure in run.figures.items()]
    found += [claim for line, text in result_lines(run.description) for claim in line_claims(text, line)]
    found += fold_claims(run).values()
    return [replace(claim, origin=origin) for claim in found]


def result_lines(lines: Lines) -> Lines:
    """Return a description without its headings, which vary with the release, and without its timings and rules."""
    return [(line, text) for line, text in lines if not _NOT_A_RESULT.match(text[:1000])]


def line_claims(text: str, line: int | None = None) -> list[Claim]:
    """Return the figures in a line of a model or a description. The line itself says what each is."""
    return [Claim.as_shown(text[:80], figure, line) for figure in FIGURE.findall(text)]


def fold_claims(run: Run) -> dict[tuple[str, int], Claim]:
    """Return the figures of an experiment, by measure and by the position of their result."""
    found = {}
    for position in range(len(run.places.get("repeat", ()))):
        place = f"run {run.places['repeat'][position]:g}"
        if run.mode == "folds" and not run.is_averaged:
            place += f", fold {run.places['fold'][position]:g}"
        for name, (title, _) in FOLD_KEYS.items():
            if name in run.by_fold:
                text = f"{run.by_fold[name][position]:.{_EXPERIMENT_DECIMALS}f}".rstrip("0").rstrip(".")
                found[name, position] = Claim(f"{title}, {place}", text, _EXPERIMENT_DECIMALS)
    return found
