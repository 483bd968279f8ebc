"""Write wekabridge/jvm/add_on_index.txt. To add a package, name it below, and run this and check_add_ons.py.

A jar that is in the index already keeps its sum. A new one is fetched with `mvn`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge.jvm.artifacts import ADD_ON_INDEX, ADD_ON_JARS, WEKA_GROUP
from wekabridge.jvm.cache import fetch
from wekabridge.utils.provenance import digest

from support.class_files import class_files

LIBSVM, LIBLINEAR = "tw.edu.ntu.csie:libsvm:3.35", "de.bwaldvogel:liblinear:1.95"
LIBRARIES = {LIBSVM: "libsvm.svm", LIBLINEAR: "de.bwaldvogel.liblinear.Linear"}
"""Each with the class by which a user's own copy of it is recognised."""

PACKAGES = {
    "chiSquaredAttributeEval:1.0.4": [],
    "conjunctiveRule:1.0.4": [],
    "LibLINEAR:1.9.7": [LIBLINEAR],
    "LibSVM:1.0.10": [LIBSVM],
    "metaCost:1.0.3": [],
    "naiveBayesTree:1.0.2": [],
    "RBFNetwork:1.0.8": [],
    "rotationForest:1.0.3": [],
    "simpleCART:1.0.2": [],
    "simpleEducationalLearningSchemes:1.0.2": [],
    "SMOTE:1.0.3": [],
}
"""Each with the libraries that it needs. Packages with native code or large libraries do not belong here."""


def jar_of(coordinates: str, scratch: Path) -> Path:
    _, name, version = coordinates.split(":")
    for artifact in ADD_ON_JARS:
        if (artifact.name, artifact.version) == (name, version):
            return fetch(artifact)
    command = ["mvn", "-B", "-q", "dependency:copy", f"-Dartifact={coordinates}", "-DoutputDirectory=."]
    subprocess.run(command, cwd=scratch, check=True)
    return scratch / f"{name}-{version}.jar"


def main() -> None:
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        for coordinates, main_class in LIBRARIES.items():
            lines.append(f"{coordinates} {digest(jar_of(coordinates, Path(scratch)))} - {main_class}")
        for package, libraries in PACKAGES.items():
            jar = jar_of(f"{WEKA_GROUP}:{package}", Path(scratch))
            classes = sorted(found.name for found in class_files(jar, r"weka\.[^$]*$"))
            lines.append(f"{WEKA_GROUP}:{package} {digest(jar)} {','.join(libraries) or '-'} {' '.join(classes)}")
    ADD_ON_INDEX.write_text("\n".join(lines) + "\n", "ascii")


if __name__ == "__main__":
    main()
