"""Setting a saved run beside a fresh one: figure by figure, cell by cell, line by line."""

import difflib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.measures import Evidence
from wekabridge.output.figures import COLUMNS, UNCLASSIFIED, recomputed
from wekabridge.output.run import Figure, Key, Listing, Run, Setup
from wekabridge.rounding import rule_of, trimmed

_TIMING = re.compile(r"time taken|\b(?:ms|milliseconds|seconds)\b", re.I)


@dataclass(frozen=True)
class Difference:
    what: str
    saved: str
    rerun: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.what}: {self.saved} in the file, {self.rerun} in the re-run"


def evaluation_differences(saved: Run, fresh: Run, evidence: Evidence) -> list[Difference]:
    found = [d for key, figure in saved.figures.items() if (d := _figure(saved, key, figure, fresh, evidence))]
    if saved.counts is not None and fresh.counts is not None and saved.labels:
        for row in np.flatnonzero((saved.counts != fresh.counts).any(axis=1)):
            texts = (" ".join(f"{count:g}" for count in counts[row]) for counts in (saved.counts, fresh.counts))
            found.append(Difference(f"Matrix row {saved.labels[row]}", next(texts), next(texts)))
    if saved.listing:
        found += _listing(saved.listing, evidence)
    return found


def _figure(saved: Run, key: Key, figure: Figure, fresh: Run, evidence: Evidence) -> Difference | None:
    reprinted = fresh.figures.get(key)
    if reprinted and figure.equals(reprinted):
        return None
    # This release may lack the figure, or round it and treat 0/0 otherwise than the file's release did.
    in_table = key[0] in COLUMNS
    rule = rule_of("3.6" if saved.is_legacy else None, class_table=in_table)
    texts = ["?" if math.isnan(v) else trimmed(v, 3 if in_table else 4, rule) for v in recomputed(key, evidence)]
    is_own_convention = reprinted and saved.is_legacy == fresh.is_legacy and len(set(texts)) < 2
    if not is_own_convention and any(figure.equals(Figure(text, 0)) for text in texts):
        return None
    absent = "0" if key[0].startswith(UNCLASSIFIED) else "not printed"
    return Difference(
        saved.name_of(key), figure.text, reprinted.text if reprinted else (texts or [absent])[0], figure.line
    )


def _listing(listing: Listing, evidence: Evidence) -> Iterator[Difference]:
    saved, fresh = listing.predictions, evidence.predictions
    assert fresh is not None and fresh.probabilities is not None
    if len(saved) != len(fresh):
        yield Difference("Listed predictions", str(len(saved)), str(len(fresh)))
        return
    tolerance = 0.5 * 10**-listing.decimals + 1e-12
    wrong = (saved.actual != fresh.actual) | (saved.predicted != fresh.predicted)
    wrong |= np.abs(listing.winning - fresh.probabilities.max(axis=1)) > tolerance
    if saved.probabilities is not None and saved.probabilities.shape == fresh.probabilities.shape:
        wrong |= (np.abs(saved.probabilities - fresh.probabilities) > tolerance).any(axis=1)
    if wrong.any():
        row = int(wrong.argmax())
        sides = ((saved, listing.winning[row]), (fresh, fresh.probabilities[row].max()))
        texts = [f"class {p.actual[row] + 1} as {p.predicted[row] + 1}, {chance:.3f}" for p, chance in sides]
        line = listing.lines[row] if listing.lines else None
        yield Difference(f"Prediction {row + 1} (of {wrong.sum()} that differ)", texts[0], texts[1], line)


def model_lines(lines: list[str]) -> list[str]:
    """Without what depends on the machine: spacing, the decimal mark, rules drawn to a width, and timings."""
    tidied = (" ".join(re.sub(r"(?<=\d),(?=\d)", ".", line).split()) for line in lines)
    return [line for line in tidied if line.strip("=- ") and not _TIMING.search(line)]


def saved_model(setup: Setup, fresh: list[str]) -> list[str]:
    """The model's lines in the file, or none. Without a heading, a line or two above the timing are a note."""
    lines = model_lines(setup.model)
    if setup.is_model_delimited or not fresh:
        return lines
    return lines[lines.index(fresh[0]) :] if fresh[0] in lines else lines if len(lines) > 2 else []


def changed_blocks(saved: list[str], fresh: list[str]) -> list[tuple[int, int, int, int]]:
    """Letter case does not count: a spreadsheet turns the label true into TRUE, and the model stays the same."""
    saved, fresh = [line.casefold() for line in saved], [line.casefold() for line in fresh]
    if not saved or saved == fresh:
        return []
    steps = difflib.SequenceMatcher(None, saved[:5000], fresh[:5000]).get_opcodes()
    changed = [(a, b, c, d) for kind, a, b, c, d in steps if kind != "equal"]
    first = next(
        (i for i, pair in enumerate(zip(saved, fresh, strict=False)) if pair[0] != pair[1]), min(len(saved), len(fresh))
    )
    return changed or [(first, first + 1, first, first + 1)]


def model_differences(saved: list[str], fresh: list[str]) -> list[Difference]:
    return [
        Difference("Model", " / ".join(saved[a:b][:2])[:80] or "nothing", " / ".join(fresh[c:d][:2])[:80] or "nothing")
        for a, b, c, d in changed_blocks(saved, fresh)[:3]
    ]
