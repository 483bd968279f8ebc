"""Replications, for the terminal and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from wekabridge.replication.replicate import Replication
from wekabridge.report.flags import command_line, where_all_are
from wekabridge.report.saved import run_heading
from wekabridge.report.scores import figure
from wekabridge.report.terminal import say, show_table

_MAX_ROWS = 16


def replication_document(replications: Sequence[Replication]) -> dict[str, Any]:
    names = ("verdict", "weka_version", "seed", "tries", "causes", "compared", "inferred", "notes")
    return {
        "runs": [
            {"scheme": done.run.setup.scheme, "line": done.run.line, "mode": done.run.mode, "task": done.run.task}
            | {name: getattr(done, name) for name in names}
            | {"command": done.repeat and command_line("compare", **done.repeat)}
            | {"differences": [asdict(difference) for difference in done.differences]}
            | {"spread": done.spread and asdict(done.spread) | {"is_within": done.spread.is_within}}
            for done in replications
        ]
    }


def show_replications(replications: Sequence[Replication]) -> None:
    for position, done in enumerate(replications):
        say("\n" * bool(position) + run_heading(done.run), style="bold")
        where = f"WEKA {done.weka_version}" + ("" if done.seed is None else f" with seed {done.seed}")
        if done.verdict == "replicated":
            say(f"Replicated on {where}, at try {done.tries}.", style="green")
            say(f"Equal: {', '.join(done.compared)}.")
        elif done.verdict == "inconclusive":
            say(f"Inconclusive. Equal on {where}, at try {done.tries}: {', '.join(done.compared)}.", style="yellow")
        elif done.verdict == "differs":
            say(f"Differs, after {done.tries} {'try' if done.tries == 1 else 'tries'}. Beside {where}:", style="red")
            _show_differences(done)
        else:
            say("Not run.", style="red")
        for text in [*done.causes, *done.notes]:
            say(text)
        if done.inferred:
            say(f"Inferred: {'; '.join(done.inferred)}.")
        if done.repeat:
            say(f"Repeat it with:\n  {command_line('compare', **done.repeat)}", wrap=False)


def show_replication(done: Replication) -> None:
    show_replications([done])


def _show_differences(done: Replication) -> None:
    if not done.differences:
        return
    say()
    shown = done.differences[:_MAX_ROWS]
    shown += [difference for difference in done.differences[_MAX_ROWS:] if difference.what == "Model"][:1]
    show_table(["", "File", "Re-run"], [[d.what, d.saved, d.rerun] for d in shown], text_columns=3)
    if len(shown) < len(done.differences):
        say(f"and {len(done.differences) - len(shown)} more, which {where_all_are('differences')} lists.")
    say()
    if spread := done.spread:
        saved, low, high = (figure(spread.measure, value) for value in (spread.saved, spread.lowest, spread.highest))
        place = "within" if spread.is_within else "outside"
        name, unit = ("accuracy", "%") if spread.measure == "accuracy" else ("RMSE", "")
        seeds = f"the spread over {spread.seeds} seeds, {low}{unit} to {high}{unit}"
        say(f"The file's {name}, {saved}{unit}, lies {place} {seeds}.")
