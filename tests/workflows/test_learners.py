from wekabridge.algorithms.registry import REGISTRY
from wekabridge.report.installation import markdown_table
from wekabridge.workflows.learners import learners

from support.helpers import ROOT, cli


def test_the_manual_has_the_registry_s_table():
    page = (ROOT / "docs/learners.md").read_text("utf-8")
    assert f"\n{markdown_table(learners())}\n\n" in page + "\n", "run scripts/learners_table.py"


def test_every_algorithm_is_listed():
    names = [name for name, home in REGISTRY.items() if not home.startswith("filters.")]
    assert [entry["name"] for entry in cli("learners", "--json").json["learners"]] == names
    table = cli("learners").out
    assert all(name in table for name in names)


def test_one_learner_shows_its_options_and_data():
    (j48,) = cli("learners", "weka:j48 -C 0.1", "--json").json["learners"]
    assert {"flag": "-C", "name": "confidence_factor", "default": 0.25} in j48["options"]
    assert j48["native"] and j48["sklearn"] and j48["model_without_java"]
    assert "does not take: missing values" in cli("learners", "Id3").out


def test_other_names():
    assert "runs as weka:KStar only" in cli("learners", "kstar").out
    cli("learners", "RandomForrest").refused("Did you mean 'RandomForest'")
    cli("learners", "Evaluation").refused("no learner")
