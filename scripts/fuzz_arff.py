"""Feed the ARFF reader damaged files: `fuzz_arff.py FOLDER [SECONDS]`, where FOLDER holds small files to start from."""

import faulthandler
import random
import sys
import tempfile
import time
from pathlib import Path

from wekabridge import DataError, read_arff

PIECES = [bytes([byte]) for byte in b"{}'\"\\%,?@ \t\n\r\0-+.e9\xff\xc3"]
PIECES += [word.encode() for word in "@attribute @data @end relational date string yyyy MMM Z 1e999 0x1p \\777".split()]  # noqa: SIM905


def damaged(content: bytes, others: list[bytes], chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randrange(len(content) + 1)
        other = chance.choice(others)
        choices = [
            b"",
            chance.choice(PIECES),
            chance.choice(PIECES) * chance.choice([3, 40, 3000]),
            chance.randbytes(1),
        ]
        piece = chance.choice([*choices, other[chance.randrange(len(other) + 1) :][: chance.randrange(60)]])
        content = content[:start] + piece + content[start + chance.choice([0, 0, 1, 5]) :]
    return content


def main(folder: Path, seconds: float) -> None:
    samples = [path.read_bytes()[:4000] for path in sorted(folder.glob("*.arff"))]
    path = Path(tempfile.mkdtemp()) / "input.arff"
    print(f"An input that hangs or crashes the reader is left in {path}.", flush=True)
    chance, end = random.Random(1), time.monotonic() + seconds
    count = refused = 0
    while time.monotonic() < end:
        path.write_bytes(damaged(chance.choice(samples), samples, chance))
        faulthandler.dump_traceback_later(5, exit=True)
        count += 1
        try:
            read_arff(path, like_weka=count % 3 == 0).encode()
        except DataError:
            refused += 1
    faulthandler.cancel_dump_traceback_later()
    print(f"{count} inputs, {refused} refused with DataError, no hang and no other error.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 600)
