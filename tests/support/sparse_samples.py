"""Synthetic sparse data."""

import numpy as np


def sparse_arff(rows: int, width: int, filled: int, *, kind: str = "counts", seed: int = 1) -> str:
    """Each row has about `filled` cells at random, and three that tell something of its class.

    The cells are "counts" or "flags" (labels). With "mixed" they are labels and numbers of both signs, with "gaps" some
    of those are missing, and with "weights" the rows have weights too.
    """
    random = np.random.default_rng(seed)
    is_nominal = [kind == "flags" or (kind != "counts" and at % 7 == 3) for at in range(width)]
    lines = ["@relation synthetic"]
    lines += [f"@attribute w{at} {'{0,1}' if is_nominal[at] else 'numeric'}" for at in range(width)]
    lines += ["@attribute class {a,b}", "@data"]

    def cell(at: int) -> object:
        if kind in ("gaps", "weights") and random.random() < 0.05:
            return "?"
        return 1 if is_nominal[at] else random.integers(1, 4) if kind == "counts" else round(random.normal(), 1)

    for label in random.integers(2, size=rows).tolist():
        columns = {*random.integers(width, size=filled).tolist(), *(random.integers(12, size=3) + 8 * label).tolist()}
        cells = [f"{at} {cell(at)}" for at in sorted(columns)] + [f"{width} b"] * label
        lines.append("{" + ",".join(cells) + "}" + (f",{{{random.integers(1, 9) / 3}}}" if kind == "weights" else ""))
    return "\n".join(lines) + "\n"
