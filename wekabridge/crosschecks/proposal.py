"""`Proposal`: one change that may bring a port closer to WEKA."""

from dataclasses import dataclass

from wekabridge.crosschecks.edits import Edit
from wekabridge.crosschecks.wording import Change

LEARNER = "learner"
"""The slot of a proposal to replace the whole learner."""


@dataclass(frozen=True, eq=False)
class Proposal:
    slot: str
    """What it is about. Proposals with the same slot are alternatives, and the first that runs is preferred."""
    change: Change
    edits: tuple[Edit, ...]
    is_last_resort: bool = False
    """It would override smaller changes, so it is tried after them."""
