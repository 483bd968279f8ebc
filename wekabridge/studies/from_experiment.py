"""A study from the Experimenter's set-up."""

import os
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from wekabridge.data.reading import read_data
from wekabridge.errors import DataError
from wekabridge.legacy.setups.experiment import ExperimentSetup
from wekabridge.studies.draft import Draft, component_schemes, nearest_release
from wekabridge.utils.files import FilePath


def from_experiment(setup: ExperimentSetup, folder: Path, data: Sequence[FilePath], weka: FilePath | None) -> Draft:
    """Return the draft of a set-up. Without `data`, its files are looked for in `folder`."""
    if not setup.learners:
        raise DataError("is an experiment with no learners. Add them in the Experimenter.")
    paths = list(map(Path, data)) or [folder / PureWindowsPath(file).name for file in setup.files]
    draft = Draft([], [{"path": path} for path in paths], [setup.resampling], weka or nearest_release(setup.version))
    draft.schemes = list(component_schemes(setup.learners, draft).values())
    if setup.is_class_first:
        for entry in draft.data:
            if not os.path.isfile(entry["path"]):
                raise DataError("takes the first attribute as the class, whose name only the data has. Give `data`.")
            entry["class"] = read_data(entry["path"]).frame.columns[0]
    return draft
