"""Rewrite the manual's table of what exports to what from the exporters."""

import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.exports_table import shape_table

PAGE = Path(__file__).parents[1] / "docs/models.md"


if __name__ == "__main__":
    PAGE.write_text(re.sub(r"(?m)^\| Shape \|.*\n(\|.*\n)*", lambda _: shape_table(), PAGE.read_text("utf-8")), "utf-8")
