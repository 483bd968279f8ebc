"""The jars that wekabridge may fetch from Maven Central, each pinned by its SHA-256 sum.

`scripts/index_add_ons.py` writes `add_on_index.txt`. Each line is a jar's coordinates, its sum, the libraries that it
needs or `-`, and its classes.
"""

from dataclasses import dataclass
from pathlib import Path

WEKA_GROUP = "nz.ac.waikato.cms.weka"
ADD_ON_INDEX = Path(__file__).with_name("add_on_index.txt")


@dataclass(frozen=True)
class Artifact:
    name: str
    version: str
    sha256: str
    group: str = WEKA_GROUP
    libraries: tuple["Artifact", ...] = ()
    classes: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        return f"{self.name}-{self.version}.jar"


def _indexed() -> list[Artifact]:
    found: dict[str, Artifact] = {}
    for line in ADD_ON_INDEX.read_text("ascii").splitlines():
        coordinates, sha256, needed, *classes = line.split()
        group, name, version = coordinates.split(":")
        libraries = tuple(found[library] for library in needed.split(",") if library != "-")
        found[coordinates] = Artifact(name, version, sha256, group, libraries, tuple(classes))
    return list(found.values())


ADD_ON_JARS = _indexed()
"""WEKA's packages and their libraries. No two hold the same class, so one that is not named changes no result."""

ADD_ONS = {name: artifact for artifact in ADD_ON_JARS for name in artifact.classes if name.startswith("weka.")}
"""The package that supplies each class from WEKA 3.7 on."""

RELEASES = {
    version: Artifact("weka-dev" if version[:3] in ("3.7", "3.9") else "weka-stable", version, sha256)
    for version, sha256 in {
        "3.6.10": "000ee1279435bf99269c39a0549917c153a765b776c19feae131668e0ddc9fd3",
        "3.6.11": "a49ad294545df9897a6ce579f7eb7b253cf00435b0cbc17b0fd6e28ad51b0a6b",
        "3.6.12": "8400de9994eb38a7bb08379433d1e6d38f4d22885e48604c3c419bba0bdf186b",
        "3.6.13": "b23851de7b52d658fc7c5d97ec783d824edf9a3d0aafa81cc6148281911ee5b1",
        "3.6.14": "3d5655755da257ab93f6254f887129da23d8068ec1efda7d6b9da9ee84af4e2a",
        "3.7.13": "41ac002540c42e9d519f904ef13fb0f12e2b5313cdc31aa7e06de458176c88eb",
        "3.8.0": "f46c6e92a388c3d16838d997d8b27494fd62fac2dc431cb28f878e084d9c6e26",
        "3.8.1": "d593d4a848a7250b6c0b72e93c07776a8894db71090d7a422de4ae2b856ba53c",
        "3.8.3": "195678ea15825274a2d7323a76d3d05b2be11f01a8c1855dcb6056dbd2b7765d",
        "3.8.4": "09850b06e619d01c9fbb3b86d0d954b2120266f6316837305d45bf1ebd12336a",
        "3.8.5": "bc32e44d79a834cf231f81031a4173b373b0bd72970315f4d09e7c83f8bac8a2",
        "3.8.6": "932ea2f342b58fe45736389e9c426d5b5955e610d1f5f6485117f532068915e9",
        "3.8.7": "af190b26a22051aeafc0483772faebf4b378d0ebda7b338feb3c34206b812b24",
        "3.9.6": "fddae1352375e1518d02ab6e6267e4ab1c9eb04ebc4c3072ea5e9ddd8092d870",
    }.items()
}

_PACKAGE_MANAGER = Artifact(
    "pentaho-package-manager",
    "1.0.11",
    "96233a8ba685e42edd14837deee8d8f326448850863eac0ebc8c03a2ad24ba42",
    "org.pentaho.pentaho-commons",
)
EXTRA_LIBRARIES = {"3.7.13": [_PACKAGE_MANAGER]}
"""What a release needs beyond the libraries of the bundled one."""
