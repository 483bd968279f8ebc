"""Rewrite the manual's table of learners from the registry."""

import re
from pathlib import Path

from wekabridge.report.installation import markdown_table
from wekabridge.workflows.learners import learners

PAGE = Path(__file__).parents[1] / "docs/learners.md"

if __name__ == "__main__":
    table = markdown_table(learners()) + "\n"
    PAGE.write_text(re.sub(r"(?m)^\| Learner \|.*\n(\|.*\n)*", lambda _: table, PAGE.read_text("utf-8")), "utf-8")
