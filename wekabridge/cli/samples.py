"""`wekabridge samples`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from wekabridge.cli import options
from wekabridge.report.terminal import say


def samples(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put them.")] = Path(),
    overwrite: options.Overwrite = False,
) -> None:
    """Copy out the synthetic samples and the study files that the docs use."""
    from wekabridge.workflows.samples import copy_samples

    say("\n".join(map(str, copy_samples(folder, overwrite=overwrite))), wrap=False)
