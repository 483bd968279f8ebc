"""Why a run differs, as far as there is evidence."""

import re

from wekabridge.errors import listed, shown
from wekabridge.output.audit import audit
from wekabridge.workflows.replication.matching import changed_blocks
from wekabridge.workflows.replication.search import Attempt, Search


def causes(search: Search, nearest: Attempt, era: str, is_release_named: bool) -> list[str]:
    found = [f"The file contradicts itself, so it was edited or mistyped: {text}." for text in audit(search.run)[:2]]
    version = nearest.plan.release.version
    found += (named := _attribute_causes(nearest))
    if nearest.model and not nearest.figures:
        wording = "" if named else ", by an edit, another order of labels, or a release's wording"
        found.append(f"Every figure matches. Only the model's text differs{wording}.")
    elif nearest.model:
        tried = listed(dict.fromkeys(search.ruled_out or [version]))
        other = "the data or the release" if is_release_named else "the data or the options"
        found.append(f"The model of all the data differs on WEKA {tried}. No seed affects it, so look at {other}.")
    elif len(nearest.figures) <= 2 and len(search.run.figures) > 8:
        found.append(
            "Nearly everything matches, which no other data or seed would do. The rest was most likely edited."
        )
    elif nearest.models[0] and nearest.resampling.is_random:
        found.append(
            "The model of all the data matches, so the data and options are most likely right and the folds are not: "
            "a seed that was not tried (give it with --seed), or the same rows in another order."
        )
    elif nearest.models[0] and nearest.resampling.method == "test":
        found.append("The model matches, so the training data is most likely right and the test set is not.")
    if (
        is_release_named
        and era != "any release"
        and version[:3] not in era
        and not (era.endswith("later") and version > "3.8")
    ):
        found.insert(0, f"The file's layout is that of WEKA {era}, but this is {version}. Leave out --weka.")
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
        kind = f"nominal ({listed(attribute.labels, 4)})" if attribute.kind == "nominal" else attribute.kind
        was_numeric = attribute.kind == "nominal" and re.search(r"\bmean\b|<=|>=", lines)
        hint = (
            f": it was numeric in the saved run, but is {kind} in this data"
            if was_numeric
            else f", which is {kind} here"
        )
        found.append(f"The models differ {'only ' if len(names) == 1 else ''}at the attribute {shown(name)}{hint}.")
    return found
