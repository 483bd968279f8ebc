"""`wekabridge learners`, `samples` and `doctor`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.cli.common import complain, print_json
from wekabridge.report.document import Preformatted
from wekabridge.report.terminal import show


def learners(
    name: Annotated[str | None, Argument(metavar="NAME", help="Show this one's options and the data it takes.")] = None,
    json: options.Json = False,
) -> None:
    """Show what each algorithm can do here."""
    from wekabridge.report.installation import learner_document, learners_document, learners_json
    from wekabridge.workflows.learners import learners as run

    found = run(name)
    if json:
        print_json(learners_json(found))
    elif name is None:
        show(learners_document(found))
    else:
        for abilities in found:
            show(learner_document(abilities))


def samples(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put them.")] = Path(),
    overwrite: options.Overwrite = False,
) -> None:
    """Copy out the synthetic samples and the study files that the docs use."""
    from wekabridge.workflows.samples import copy_samples

    show([Preformatted(str(path)) for path in copy_samples(folder, overwrite=overwrite)])


def doctor(
    fetch: Annotated[bool, Option("--fetch", help="Fetch the add-ons and releases, for offline use.")] = False,
    weka: options.Weka = None,
    json: options.Json = False,
) -> None:
    """Show Java, WEKA and the jars."""
    from wekabridge.report.installation import diagnosis_document
    from wekabridge.workflows.doctor import doctor as examine

    found = examine(fetch=fetch, weka=weka)
    if json:
        print_json(asdict(found))
    else:
        show(diagnosis_document(found))
    for problem in found.problems:
        complain(f"Error: {problem}")
    raise Exit(1 if found.problems else 0)
