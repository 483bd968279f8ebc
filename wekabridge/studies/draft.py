"""`Draft`: a study that is being made of something that a user kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wekabridge.data.dataset import Dataset
from wekabridge.jvm.artifacts import RELEASES
from wekabridge.jvm.model_guard import saved_words
from wekabridge.legacy.setups.component import Component
from wekabridge.utils.files import FilePath
from wekabridge.utils.options import join_options


@dataclass
class Draft:
    schemes: list[str]
    data: list[dict[str, Any]]
    resamplings: list[dict[str, Any]]
    weka: FilePath | None = None
    notes: list[str] = field(default_factory=list)
    """What the user must still check."""
    prepared: dict[Path, Dataset] = field(default_factory=dict)
    """Data to write beside the study, since no keys of a study file would give the same rows."""
    _runs: set[str] = field(default_factory=set)

    def add(self, scheme: str, entry: dict[str, Any], resampling: dict[str, Any]) -> None:
        for items, item in ((self.schemes, scheme), (self.data, entry), (self.resamplings, resampling)):
            if item and item not in items:
                items.append(item)  # type: ignore[arg-type]
        self._runs.add(repr((scheme, entry, resampling)))

    def note_further_runs(self) -> None:
        count = len(self.schemes) * sum(1 if "test" in entry else len(self.resamplings) for entry in self.data)
        if count > len(self._runs):
            self.notes.append(
                f"A study runs every learner on all data and resamplings: {count} runs, of which {len(self._runs)} "
                "are in the original."
            )


def nearest_release(version: str) -> str | None:
    """The pinned release that stands for a version, or None for the bundled one."""
    known = [pinned for pinned in RELEASES if pinned[:3] == max(version[:3], "3.6") < "3.9"] if version else []
    return version if version in RELEASES else known[-1] if known else None


def component_schemes(components: Sequence[Component], draft: Draft) -> dict[Component, str]:
    """The text of each. Those of a binary file show the release too, which goes into the draft."""
    texts = {component: component.text for component in components}
    if binary := {component: component.content for component in texts if component.content}:
        words, draft.weka = saved_words(list(binary.values()), draft.weka)
        texts |= dict(zip(binary, map(join_options, words), strict=True))
    return texts
