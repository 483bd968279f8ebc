"""Why a run differs, as far as there is evidence."""

import re
from collections.abc import Iterator

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.experiment.filters import unfiltered_name
from wekabridge.legacy.output.consistency import find_inconsistencies
from wekabridge.legacy.output.figures import RELATIVE_ERRORS
from wekabridge.legacy.output.run import Figure, Run
from wekabridge.legacy.output.run_claims import FIGURE, claim_of, printed_decimals
from wekabridge.replication.matching import Difference, changed_blocks
from wekabridge.replication.search import Attempt, Search, fits_era
from wekabridge.utils.text import join_names, quoted

_LAST_DIGITS = 1e-3
"""The share by which figures may differ and still be put down to arithmetic."""


def causes(search: Search, nearest: Attempt, era: str, is_release_named: bool) -> list[str]:
    run, version = search.run, nearest.plan.release.version
    contradictions = [*find_inconsistencies(run), *_against_relative_errors(run, nearest)]
    found = [f"The file contradicts itself, so it was edited or mistyped: {text}." for text in contradictions[:2]]
    found += (named := _attribute_causes(nearest) if run.predicts else [])
    is_near = len(nearest.figures) <= 2 and len(run.figures) > 8
    is_near |= (run.task != "classification" or run.kind == "experiment") and all(
        map(_is_in_last_digits, nearest.figures)
    )
    if not contradictions and (shortened := _six_decimal_attributes(nearest.plan.reading.data)):
        found.append(
            f"The data has six decimals in {join_names(shortened, 3)}, which is all that WEKA saves. If it was saved "
            "after the run, the run had more digits: give the file that was first loaded."
        )
    if nearest.model and not nearest.figures:
        wording = "" if named else ", as it can with another order of labels, other last digits or another release"
        found.append(f"Every figure matches. Only the model's text differs{wording}.")
    elif nearest.model:
        tried = join_names(search.ruled_out or [version])
        other = "the data or the release" if is_release_named else "the data or the options"
        found.append(f"The model of all the data differs on WEKA {tried}. No seed affects it, so look at {other}.")
    elif nearest.resampling.method == "folds" and search.are_folds_unknown:
        found.append(
            "The file gives neither the number of folds nor the seed, and no pair that was tried matches. "
            "Give them with `folds` and `seed`."
        )
    elif is_near and contradictions:
        found.append("Nearly everything else matches.")
    elif is_near:
        seed = ", or from a seed that was not tried" if nearest.resampling.is_random else ""
        found.append(
            "Nearly everything matches, so the data and the options are most likely right. "
            f"The rest can come from other last digits, in the data or in a machine's arithmetic{seed}."
        )
    elif run.kind == "experiment":
        found += _experiment_causes(search, nearest)
    elif not run.predicts:
        found += _description_causes(search, nearest)
    elif nearest.models[0] and nearest.resampling.is_random:
        found.append(
            "The model of all the data matches, so the data and options are most likely right and the folds are not: "
            "a seed that was not tried (give it with `seed`), or the same rows in another order."
        )
    elif nearest.models[0] and nearest.resampling.method == "test":
        found.append("The model matches, so the training data is most likely right and the test set is not.")
    if is_release_named and not fits_era(version, era):
        found.insert(0, f"The file's layout is that of WEKA {era}, but this is {version}. Leave out `weka`.")
    return found


def _is_in_last_digits(difference: Difference) -> bool:
    saved, rerun = (FIGURE.split(text) for text in (difference.saved, difference.rerun))
    return saved[::2] == rerun[::2] and all(
        a == b or ("." in a + b and abs(float(a) - float(b)) <= _LAST_DIGITS * abs(float(a)))
        for a, b in zip(saved[1::2], rerun[1::2], strict=True)
    )


def _releases_tried(search: Search) -> str:
    return join_names(dict.fromkeys(attempt.plan.release.version for attempt in search.attempts))


def _experiment_causes(search: Search, nearest: Attempt) -> list[str]:
    run, relation = search.run, nearest.plan.data.relation
    places = dict.fromkeys(difference.what.partition(", ")[2] for difference in nearest.figures)
    found = [f"{len(places)} of {len(run.places['repeat'])} results differ, first at {next(iter(places))}."]
    if unfiltered_name(run.setup.relation or "") != unfiltered_name(relation):
        found.append(f"They are results on {quoted(run.setup.relation or '')}, but the data is {quoted(relation)}.")
    elif len(places) == len(run.places["repeat"]):
        tried = _releases_tried(search)
        found.append(f"None matches on WEKA {tried}, so look at the data, the order of its rows, or the release.")
    return found


def _description_causes(search: Search, nearest: Attempt) -> list[str]:
    setup, lines = search.run.setup, len(nearest.models[0])
    found = [f"{len(nearest.figures)} of {lines} lines differ, at best, on WEKA {_releases_tried(search)}."]
    if not setup.scheme:
        found.append("The file does not give its options, so check those in `scheme`.")
    elif search.run.task == "clustering" and not setup.attributes:
        found.append("The file does not list its attributes, so it cannot say whether any were ignored.")
    else:
        found.append("It gives the scheme in full, so look at the data, the order of its rows, or the release.")
    return found


def _against_relative_errors(run: Run, nearest: Attempt) -> Iterator[str]:
    """A relative error holds the plain error with more digits, so nothing in a run can move only the plain one."""
    if run.task == "regression" or run.may_be_regression:  # large errors have more digits than the relative ones
        return
    differences = {difference.what: difference for difference in nearest.figures}
    for plain, relative in RELATIVE_ERRORS.items():
        key, difference = (relative, None), differences.get(plain)
        is_exact = key in run.figures and printed_decimals(key, run.figures[key]) >= 3
        if difference and is_exact and relative not in differences and len(differences) <= 2:
            place = claim_of((plain, None), run.figures[plain, None]).last_place
            if abs(run.value(plain) - Figure(difference.rerun, 0).value) > 1.5 * place:
                figure = f"line {difference.line}: {plain} is {difference.saved}"
                yield f"{figure}, but its relative error gives {difference.rerun}"


def _six_decimal_attributes(data: Dataset) -> list[str]:
    """The numeric attributes in which some values have six decimals and none has more."""
    found = []
    for attribute in data.attributes:
        if attribute.kind == "numeric":
            values = data.frame[attribute.name].dropna().to_numpy(dtype=float)
            if np.array_equal(values, values.round(6)) and not np.array_equal(values, values.round(5)):
                found.append(attribute.name)
    return found


def _attribute_causes(nearest: Attempt) -> list[str]:
    """If all the differences between two models stand under one or two attributes, name those."""
    saved, fresh = nearest.models
    attributes = {attribute.name: attribute for attribute in nearest.plan.data.attributes}
    alternatives = "|".join(map(re.escape, sorted(attributes, key=len, reverse=True)))
    pattern = re.compile(rf"^[|\s]*(?:Attribute )?({alternatives})(?![\w-])")
    names = {}
    for start, end, fresh_start, fresh_end in changed_blocks(saved, fresh):
        inside = [
            match[1] for line in saved[start:end] + fresh[fresh_start:fresh_end] if (match := pattern.match(line))
        ]
        above = [match[1] for line in saved[:start] if (match := pattern.match(line))][-1:]
        for name in inside or above:
            names[name] = " ".join(saved[start:end])
    if not 0 < len(names) <= 2:
        return []
    found = []
    for name, lines in names.items():
        attribute = attributes[name]
        kind = f"nominal ({join_names(attribute.labels, 4)})" if attribute.kind == "nominal" else attribute.kind
        was_numeric = attribute.kind == "nominal" and re.search(r"\bmean\b|<=|>=", lines)
        hint = (
            f": it was numeric in the saved run, but is {kind} in this data"
            if was_numeric
            else f", which is {kind} here"
        )
        found.append(f"The models differ {'only ' if len(names) == 1 else ''}at the attribute {quoted(name)}{hint}.")
    return found
