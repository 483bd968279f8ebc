"""Load and use damaged copies of saved models: `fuzz_models.py CORPUS SECONDS`. Only our own errors may come out."""

import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge import WekabridgeError, load_model
from wekabridge.models.model import answers_of

from support.saved_models import corpus_cases


def damaged(content: bytes, draw: random.Random) -> bytes:
    """In JSON one number is replaced, since a changed byte would mostly be no JSON at all."""
    if content.startswith(b"{"):
        number = draw.choice(list(re.finditer(rb"(?<=[ \[])-?[\d.]+(?=[,\]}])", content)))
        return (
            content[: number.start()]
            + draw.choice([b"-1", b"0", b"999999999", b"null", b"[]"])
            + content[number.end() :]
        )
    changed = bytearray(content)
    for _ in range(draw.randint(1, 4)):
        changed[draw.randrange(4, len(changed))] = draw.choice([0, 1, 0x70, 0x7F, 0xFF, draw.randrange(256)])
    return bytes(changed)


def main(corpus: Path, seconds: float) -> int:
    cases = [case for case in corpus_cases(corpus, [], ("3.9.7",)) if re.search(r"\| (labor|sleep) \|", case.name)]
    draw, end, outcomes, slowest = random.Random(1), time.monotonic() + seconds, Counter[str](), 0.0
    with tempfile.TemporaryDirectory() as folder:
        path, samples = Path(folder, "model.json"), []
        for case in cases:
            case.model.save(path, overwrite=True)
            samples += [(case, case.model.content), (case, path.read_bytes())]
        while (start := time.monotonic()) < end:
            case, content = draw.choice(samples)
            path.write_bytes(damaged(content, draw))
            try:
                model = load_model(path, engine="python")
                if model.header.attributes == case.rows.attributes:
                    answers_of(model, case.rows)
                outcomes["answered"] += 1
            except WekabridgeError:
                outcomes["refused"] += 1
            except Exception:
                outcomes["failed"] += 1
                print(case.name, *traceback.format_exc().splitlines()[-4:], sep="\n")
            slowest = max(slowest, time.monotonic() - start)
    print(f"{dict(outcomes)}; the slowest took {slowest:.1f} s.")
    return bool(outcomes["failed"])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), float(sys.argv[2])))
