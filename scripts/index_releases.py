"""Write wekabridge/jvm/release_index.txt from the jars of all pinned releases. Run it when one is added."""

import sys
from itertools import groupby
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge.jvm.artifacts import ADD_ONS, RELEASES
from wekabridge.jvm.release import BUNDLED_VERSION, find_release
from wekabridge.jvm.release_index import INDEX, fingerprint

from support.class_files import class_files

INDEXED = (
    r"weka\.(?!.*\.(pmml|xml|scripting|output|Messages)\b|.*\$\d)"
    r"((classifiers|filters|attributeSelection|clusterers|associations|estimators)\.|"
    r"core\.(neighboursearch\.|tokenizers\.|stemmers\.|stopwords\.|(Instances?|Attribute\w*|Range|\w+Distance)$))"
)


def main() -> None:
    versions = [*RELEASES, BUNDLED_VERSION]
    marks: dict[str, list[str | None]] = {}
    for position, version in enumerate(versions):
        for found in class_files(find_release(version).jars[0], INDEXED):
            marks.setdefault(found.name, [None] * len(versions))[position] = fingerprint(found.saved_fields)
    # A later release gets these from an add-on, so they do not show which release saved a model.
    add_ons = find_release().classpath(" ".join(ADD_ONS))[len(find_release().jars) :]
    for found in (found for jar in add_ons for found in class_files(jar, INDEXED)):
        marks.pop(found.name, None)
    lines = [" ".join(versions)]
    for name, by_release in sorted(marks.items()):
        runs = [
            (mark, [position for position, _ in run]) for mark, run in groupby(enumerate(by_release), lambda p: p[1])
        ]
        lines.append(" ".join([name.removeprefix("weka."), *(f"{mark}:{at[0]}-{at[-1]}" for mark, at in runs if mark)]))
    INDEX.write_text("\n".join(lines) + "\n", "ascii")


if __name__ == "__main__":
    main()
