"""From the cells of a table to its claims. Each figure means what the labels of its row and its column say."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from wekabridge.errors import DataError
from wekabridge.evaluation.claims import Claim, Origin
from wekabridge.legacy.published import vocabulary
from wekabridge.legacy.published.figures import PrintedFigure, figure_in, is_blank
from wekabridge.legacy.published.labels import Label, StatedProtocol, caption_label, heading_of, label_of, narrowed
from wekabridge.legacy.published.layout import Axis, Layout, Placed, Slot, layout_of
from wekabridge.legacy.published.learner_names import Naming, learner_in_prose, naming_of
from wekabridge.legacy.published.printed import PrintedTable
from wekabridge.legacy.published.table import COUNTS, Entry, PublishedTable, Unread, with_scales
from wekabridge.legacy.published.vocabulary import folded, without_fillers, words
from wekabridge.utils.text import quoted

MAX_UNDERSTOOD_CELLS = 10_000

_SHARE_OF = {"correct": "accuracy", "incorrect": "error"}
_PER_CLASS = ("sensitivity", "specificity", "false_positive_rate", "precision", "f_measure", "auc", "prc_area")
_FILTER = re.compile(r"-(?=weka\.f|w?e?k?a?\.?$)")
_FILTER_CLASS = re.compile(r"weka\.filters\.[\w.]+\.[A-Z]")


@dataclass
class _Meaning:
    """What the labels of one figure say."""

    protocol: StatedProtocol
    measure: str | None = None
    learner: str | None = None
    """As printed."""
    wording: str = ""
    """The words that name the learner and its options."""
    data: str | None = None
    class_label: str | None = None
    conditions: list[str] = field(default_factory=list)
    unknown_measure: str | None = None
    is_claim: bool = True
    has_percent_sign: bool = False


def understand(printed: PrintedTable) -> PublishedTable:
    if len(printed.grid) * len(printed.grid[0]) > MAX_UNDERSTOOD_CELLS:
        raise DataError(f"has more than the limit of {MAX_UNDERSTOOD_CELLS:,} cells for a table of results. Divide it.")
    return _Reading(printed).table()


class _Reading:
    def __init__(self, printed: PrintedTable) -> None:
        self.printed = printed
        self.layout = layout_of(printed.grid)
        self.caption = caption_label(". ".join(filter(None, [printed.caption, *self.layout.titles])))
        texts = {placed.text for slot in self.layout.slots for placed in slot.labels}
        self.labels = {text: label_of(printed.key.get(text, text)) for text in texts}
        self.roles = _roles(self.layout, self.labels, self.caption)
        self.named_learner = None if "learner" in self.roles.values() else learner_in_prose(self.caption.text)
        self.has_one_column = len({slot.column for slot in self.layout.slots}) == 1
        self.namings: dict[str, Naming] = {}
        self.unread = {(item.text, item.reason): item for item in printed.unread}

    def table(self) -> PublishedTable:
        found = [(slot, self._meaning(slot)) for slot in self.layout.slots if not is_blank(self._cell(slot))]
        drafts = [entry for slot, meaning in found if meaning.is_claim for entry in self._entries(slot, meaning)]
        drafts = self._without_unsure_counts(drafts)
        finished = [entry for entry in drafts if entry.measure and entry.learner]
        entries = _told_apart(with_scales(_counts_or_shares(finished)))
        notes = []
        if not all(entry.is_measure_stated for entry in entries):
            notes.append("The table names no measure, so its figures were taken as accuracies.")
        if any(role == "data" and not heading_of(self.layout.headings.get(a, "")) for a, role in self.roles.items()):
            notes.append("The labels that name no learner, measure or protocol were taken as data sets.")
        unfinished = tuple(entry for entry in drafts if not (entry.measure and entry.learner))
        unread = tuple(self.unread.values())
        return PublishedTable(self.printed.grid, tuple(entries), unread, self.printed.caption, tuple(notes), unfinished)

    def _without_unsure_counts(self, entries: list[Entry]) -> list[Entry]:
        """Clear the measure of each figure that may be a count or a share.

        Under "Correct", 7,785 is such a figure, unless others there have other decimals.
        """
        counts = [entry for entry in entries if entry.measure in COUNTS and not entry.scale]
        shares = {entry.measure for entry in counts if entry.claim.decimals not in (0, 3)}
        unsure = {entry for entry in counts if entry.claim.decimals == 3 and entry.measure not in shares}
        for entry in sorted(unsure, key=lambda entry: (entry.row, entry.column)):
            slot = Slot(entry.row, entry.column, ())
            self._note_unread(self._cell(slot), "This may be a count with a thousands mark, or a share.", slot)
        return [replace(entry, measure="") if entry in unsure else entry for entry in entries]

    def _cell(self, slot: Slot) -> str:
        return self.printed.grid[slot.row][slot.column]

    def _note_unread(self, text: str, reason: str, place: Placed | Slot | None = None) -> None:
        unread = Unread(text, reason, place.row, place.column) if place else Unread(text, reason)
        self.unread.setdefault((text, reason), unread)

    def _meaning(self, slot: Slot) -> _Meaning:
        meaning = _Meaning(self.caption.protocol)
        for placed in slot.labels:
            self._apply(placed, meaning)
        if not meaning.learner and self.named_learner:
            meaning.learner = self.named_learner
            meaning.wording = f"{self.named_learner} {meaning.wording}"
        if meaning.is_claim and not (meaning.measure or meaning.unknown_measure or self.caption.is_claim):
            self._note_unread(self.caption.text, "These are no figures that a re-run is compared with.")
            meaning.is_claim = False
        return meaning

    def _apply(self, placed: Placed, meaning: _Meaning) -> None:
        label, role = self.labels[placed.text], self.roles[placed.axis]
        is_summary = words(vocabulary.SUMMARIES).fullmatch(folded(placed.text).strip(".:"))
        if role == "nothing" or (heading_of(placed.text) and placed.axis[0] != "column"):
            return
        if role == "class":
            meaning.class_label = None if is_summary else placed.text
        elif is_summary or not label.is_claim:
            self._note_unread(placed.text, "These are no figures that a re-run is compared with.", placed)
            meaning.is_claim = False
        elif role == "options":
            meaning.wording += f" ({label.text})"
            meaning.learner = f"{meaning.learner} ({placed.text})" if meaning.learner else None
        elif role == "data":
            self._apply_data(label.text, meaning)
        else:
            self._apply_words(placed, label, role, meaning)

    def _apply_data(self, text: str, meaning: _Meaning) -> None:
        name, *filters = _FILTER.split(text.strip("'"))
        meaning.data = " ".join(filter(None, [meaning.data, name]))
        if filters and all(map(_FILTER_CLASS.match, filters)):
            meaning.protocol = meaning.protocol | {"filters": tuple(filters)}
        elif filters:
            self._note_unread(text, "This name is cut short, so its filters are not known.")
            meaning.conditions.append("filtered")

    def _apply_words(self, placed: Placed, label: Label, role: str, meaning: _Meaning) -> None:
        if role == "learner" and label.rest:
            label = Label(label.text)  # an unknown name, even if a known word is in it
        meaning.protocol = narrowed(meaning.protocol, label.protocol)
        meaning.measure = label.measure or meaning.measure
        meaning.has_percent_sign |= bool(label.measure) and bool(re.search(r"%|percent", label.text, re.I))
        if label.learner or (role == "learner" and not label.kinds):
            is_second = meaning.learner and meaning.learner != placed.text
            meaning.learner = f"{meaning.learner} {placed.text}" if is_second else placed.text
            meaning.wording = f"{label.learner or label.text} {meaning.wording}".strip()
        elif label.measure in _PER_CLASS and label.rest and not words(vocabulary.CONDITIONS).search(label.rest):
            as_printed = re.search(re.escape(label.rest), label.text, re.I)
            meaning.class_label = as_printed[0] if as_printed else label.rest
        elif role == "measure" and not label.kinds:
            meaning.unknown_measure = placed.text
            self._note_unread(placed.text, "This is no measure that is known.", placed)
        elif len(label.rest) > (1 if label.kinds else 0):  # one letter beside a known word is a symbol for it
            meaning.conditions.append(label.rest if label.kinds else placed.text)
            self._note_unread(placed.text, "It is only kept as a condition, which tells runs apart.", placed)

    def _entries(self, slot: Slot, meaning: _Meaning) -> list[Entry]:
        figure = figure_in(self._cell(slot))
        if figure is None:
            if not meaning.unknown_measure:
                self._note_unread(self._cell(slot), "This is not one figure.", slot)
            return []
        measure = "" if meaning.unknown_measure else meaning.measure or self.caption.measure or "accuracy"
        is_stated = bool(meaning.measure or self.caption.measure)
        has_column_label = self.has_one_column or any(placed.axis[0] == "row" for placed in slot.labels)
        names_none = has_column_label and not any(label.measure for label in self.labels.values())
        may_be_accuracy = names_none and 0 <= float(figure.share or figure.number) <= 100
        if not is_stated and measure and not may_be_accuracy:
            self._note_unread("", "Some figures have no label that says what they measure.", slot)
            measure = ""
        entry = replace(self._entry(slot, meaning, figure, measure), is_measure_stated=is_stated)
        if not figure.share:
            return [entry]
        count_name = {share: count for count, share in _SHARE_OF.items()}.get(measure, measure)
        share = self._entry(slot, meaning, PrintedFigure(figure.share, True), _SHARE_OF.get(measure, measure))
        return [self._entry(slot, meaning, figure, count_name), share] if count_name in _SHARE_OF else [entry]

    def _entry(self, slot: Slot, meaning: _Meaning, figure: PrintedFigure, measure: str) -> Entry:
        naming, line = self._naming(slot, meaning), self.printed.lines[slot.row]
        conditions = list(meaning.conditions)
        if words(vocabulary.CONDITIONS).search(naming.rest):
            conditions.append(naming.rest)
        origin = Origin(naming.schemes[0] if naming.schemes else None, meaning.data, **meaning.protocol)
        origin = replace(origin, is_mean_of_folds=self.printed.is_mean_of_folds)
        claim = replace(Claim.as_shown(f"{measure} of {meaning.learner}", figure.number, line), origin=origin)
        return Entry(
            claim,
            slot.row,
            slot.column,
            meaning.data,
            meaning.learner or "",
            naming.schemes,
            measure,
            class_label=meaning.class_label if measure in _PER_CLASS else None,
            scale="percent" if figure.is_percent or meaning.has_percent_sign else None,
            spread=Claim.as_shown("spread", figure.spread, line) if figure.spread else None,
            mark=figure.mark,
            condition=", ".join(conditions) or None,
        )

    def _naming(self, slot: Slot, meaning: _Meaning) -> Naming:
        if not meaning.learner:
            self._note_unread("", "Some figures have no label that names a learner.", slot)
            return Naming()
        if meaning.wording not in self.namings:
            naming = self.namings[meaning.wording] = naming_of(meaning.wording)
            place = next((placed for placed in slot.labels if placed.text in meaning.learner), None)
            if not naming.schemes:
                self._note_unread(meaning.learner, "This is no learner that is known.", place)
            elif naming.rest:
                reason = f"It was read as {naming.schemes[0]}, without the words {quoted(naming.rest)}."
                self._note_unread(meaning.learner, reason, place)
        return self.namings[meaning.wording]


def _roles(layout: Layout, labels: dict[str, Label], caption: Label) -> dict[Axis, str]:
    """Return what the labels of each axis are. An unknown label is of the kind that its neighbours are."""
    texts: dict[Axis, set[str]] = defaultdict(set)
    for slot in layout.slots:
        for placed in slot.labels:
            texts[placed.axis].add(placed.text)
    roles = {axis: _role(layout.headings.get(axis, ""), [labels[text] for text in texts[axis]]) for axis in texts}
    for axis in texts:
        has_other_learners = any(role == "learner" for other, role in roles.items() if other != axis)
        if roles[axis] == "learner" and has_other_learners and _are_conditions([labels[text] for text in texts[axis]]):
            roles[axis] = "condition"
    has_measure = caption.measure or "measure" in roles.values()
    for axis, role in roles.items():
        if role == "unknown" and len(texts[axis]) == 1 and axis[0] == "row" and not has_measure:
            roles[axis] = "measure"
        elif role == "unknown":
            roles[axis] = "condition" if "data" in roles.values() else "data"
    return roles


def _role(heading: str, labels: list[Label]) -> str:
    """Return the role of one axis: a key of `vocabulary.HEADINGS`, or else condition or unknown."""
    stated = heading_of(heading)
    votes = Counter(kind for label in labels if label.is_claim for kind in label.kinds)
    votes["protocol"] -= sum(label.kinds == ["protocol"] and bool(label.rest) for label in labels)
    if 2 * sum(not label.is_claim for label in labels) >= len(labels):
        votes["measure"] += 1
    if stated in ("data", "class", "options", "nothing"):
        return stated
    if all(heading_of(label.text) or label.text.isdigit() for label in labels):
        return "nothing"
    if all(re.fullmatch(r"k ?= ?\d+", label.text, re.I) for label in labels):
        return "options"
    if votes.total():
        return max(("learner", "measure", "protocol"), key=lambda kind: votes[kind])
    if all(label.protocol for label in labels):
        return "protocol"
    if not stated and any("%" in label.text and not re.search(r"\d", label.text) for label in labels):
        return "measure"
    if any(words(vocabulary.CONDITIONS).search(folded(label.text)) for label in labels if "weka." not in label.text):
        return stated or "condition"
    return stated or ("unknown" if any(without_fillers(folded(label.text)) for label in labels) else "nothing")


def _are_conditions(labels: list[Label]) -> bool:
    """Return whether more of the labels say what was done to the data than name a learner."""
    others = [label for label in labels if not label.learner]
    conditions = [label for label in others if words(vocabulary.CONDITIONS).search(folded(label.text))]
    return len(conditions) > len(labels) - len(others)


def _counts_or_shares(entries: list[Entry]) -> list[Entry]:
    """Tell the two figures of "Correctly Classified" apart: those with decimals are the share, not the count."""
    shares = {
        (entry.measure, axis, place)
        for entry in entries
        if not entry.claim.text.isdigit() and not entry.claim.origin.is_mean_of_folds
        for axis, place in (("row", entry.row), ("column", entry.column))
    }
    in_rows = len({(e.measure, e.row) for e in entries}) <= len({(e.measure, e.column) for e in entries})

    def settled(entry: Entry) -> Entry:
        place = (entry.measure, "row", entry.row) if in_rows else (entry.measure, "column", entry.column)
        is_share = entry.measure in _SHARE_OF and (entry.scale == "percent" or place in shares)
        return replace(entry, measure=_SHARE_OF[entry.measure]) if is_share else entry

    return [settled(entry) for entry in entries]


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Number the figures that have the very same labels. They are of different runs, told apart only by order."""
    seen: Counter[object] = Counter()
    told = []
    for entry in entries:
        name = (entry.learner, entry.measure, entry.class_label, entry.condition, entry.claim.origin)
        seen[name] += 1
        condition = f"{entry.condition or 'same labels'} ({seen[name]})"
        told.append(entry if seen[name] == 1 else replace(entry, condition=condition))
    return told
