"""The ways into the product that `benchmarks/map.py` times, and their inputs."""

from collections.abc import Callable
from typing import NamedTuple

from doors.inputs import Inputs
from doors.measuring import Work


class Door(NamedTuple):
    name: str
    ours: Callable[[Inputs], Work]
    """Prepares what is not to be timed, and returns what is."""
    peer_name: str
    peer: Callable[[Inputs], Work]
    shapes: tuple[str, ...] = ("dense",)
    """Empty for a door that takes no input."""
    is_slow: bool = False
    """If so it gets a tenth of the rows at each size, so that the whole map takes minutes."""
