"""Save a real Explorer buffer for the synthetic student sample: J48 in WEKA 3.6.14, with seed 3."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.explorer import explorer_buffer

SAMPLES = Path(__file__).parents[1] / "arff_samples"

if __name__ == "__main__":
    text = explorer_buffer("J48 -M 10", SAMPLES / "students.arff", release="3.6.14", seed=3)
    (SAMPLES / "students-j48.txt").write_bytes(text.encode())
