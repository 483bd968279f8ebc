"""Every command and public call at three sizes, beside a peer. In scripts/: `python -m benchmarks.map [DOOR]...`.

The table gives CPU time. A row is marked if its time or memory grows more than 12 times from the usual size to the
large one, and also a fifth more than its peer's, since a job such as growing a tree is not linear itself.
Each size runs once, so a row that would be marked is measured a second time, and that measurement stands.
"""

import argparse
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from doors import Door, calls, commands
from doors.inputs import Inputs
from doors.measuring import Cost, call_cost, command_cost

USUAL = 2000
_MOST_GROWTH, _MARGIN = 12, 1.2
_TRIES = 2
_HEADINGS = (
    "Door",
    "Shape",
    "Peer",
    "CPU seconds: small, usual, large",
    "Times the peer's",
    "Growth in time (the peer's)",
    "MB when large",
    "Growth in memory",
)


def _costs(door: Door, sizes: Sequence[Any]) -> Iterator[tuple[Cost, Cost]]:
    """Ours and the peer's at each size. A call is first warmed on the small input."""
    for given in sizes:
        ours, peer = door.ours(given), door.peer(given)
        if isinstance(ours, tuple):
            yield command_cost(ours), command_cost(peer)
            continue
        if given is sizes[0]:
            ours()
            peer()
        yield call_cost(ours), call_cost(peer)


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def _row(door: Door, shape: str, costs: list[tuple[Cost, Cost]]) -> tuple[list[str], bool]:
    seconds = ", ".join(_figure(ours.seconds) for ours, _ in costs)
    ratios = ", ".join(_figure(ours.seconds / peer.seconds) for ours, peer in costs)
    cells, (large, large_peer) = [door.name, shape, door.peer_name, seconds, ratios], costs[-1]
    if len(costs) == 1:
        return [*cells, "", _figure(large.megabytes), ""], True
    usual, usual_peer = costs[-2]
    time, memory = large.seconds / usual.seconds, large.megabytes / usual.megabytes
    peer_time = large_peer.seconds / usual_peer.seconds
    is_met = max(time, memory) <= max(_MOST_GROWTH, _MARGIN * peer_time)
    growth = f"{time:.1f} ({peer_time:.1f}){'' if is_met else ' MISSED'}"
    return [*cells, growth, _figure(large.megabytes), f"{memory:.1f}"], is_met


def print_map(names: Sequence[str] = (), usual: int = USUAL) -> Iterator[bool]:
    """Calls go first, so that no command pays for compiling."""
    doors = [door for door in (*calls.DOORS, *commands.DOORS) if not names or any(n in door.name for n in names)]
    print(f"| {' | '.join(_HEADINGS)} |\n{'|---' * len(_HEADINGS)}|")
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        inputs = cache(partial(Inputs, Path(folder)))
        for door in doors:
            for shape in door.shapes or ("",):
                size = usual // 10 if door.is_slow else usual
                sizes = [inputs(shape, size * tenths // 10) for tenths in (1, 10, 100)] if shape else [None]
                for _ in range(_TRIES):
                    cells, is_met = _row(door, shape + ", a tenth" * door.is_slow, list(_costs(door, sizes)))
                    if is_met:
                        break
                print(f"| {' | '.join(cells)} |", flush=True)
                yield is_met


def run(corpus: Path) -> Iterator[bool]:
    yield all(list(print_map()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="DOOR", help="Only the doors whose names contain this.")
    parser.add_argument("--usual", type=int, default=USUAL, help="The usual size, in rows.")
    raise SystemExit(not all(list(print_map(**vars(parser.parse_args())))))
