"""`OwnJar`: classes that the user adds to WEKA, from a jar, a package's zip, a folder or an installed package.

They run from a copy in the cache that is named for their sum. So a file that is edited later cannot pass for the old
one in a Java that has already loaded it.
"""

import hashlib
import io
import os
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from wekabridge.errors import UsageError
from wekabridge.jvm.cache import kept_copy
from wekabridge.utils.files import FilePath, check_unpacked_size
from wekabridge.utils.text import quoted, suggestion

Jars = FilePath | Sequence[FilePath] | None

_CLASS_FOLDER_ENDINGS = (".class", ".props", ".properties")
_CLASS_NAME = re.compile(rb"weka[./][\w./]+")
_REMEDY = "Give `jars` a jar, a WEKA package's zip, a folder of classes, or the name of an installed package."


@dataclass(frozen=True)
class OwnJar:
    source: Path
    sha256: str
    copies: tuple[Path, ...]
    """A package's own jars come before its libraries."""


def own_jars(choices: Jars) -> tuple[OwnJar, ...]:
    listed = [choices] if isinstance(choices, str | os.PathLike) else choices or ()
    return tuple(_own_jar(source) for source in dict.fromkeys(map(_located, listed)))


@cache
def classes_in(jar: Path) -> frozenset[str]:
    with zipfile.ZipFile(jar) as archive:
        names = [name for name in archive.namelist() if name.endswith(".class") and "$" not in name]
    return frozenset(name.removesuffix(".class").replace("/", ".") for name in names)


@cache
def classes_named_in(jar: Path) -> frozenset[str]:
    """Return the classes of WEKA and its packages that the code in a jar mentions."""
    with zipfile.ZipFile(jar) as archive:
        contents = (archive.read(name) for name in archive.namelist() if name.endswith(".class"))
        return frozenset(name.decode().replace("/", ".") for code in contents for name in _CLASS_NAME.findall(code))


def _located(choice: FilePath) -> Path:
    if not isinstance(choice, str | os.PathLike) or not os.fspath(choice):
        raise UsageError(f"{quoted(choice)} names no file. {_REMEDY}")
    packages = Path(os.environ.get("WEKA_HOME") or os.path.expanduser("~/wekafiles")) / "packages"
    for path in (Path(os.path.expanduser(choice)), packages / choice):
        if os.path.isfile(path) or os.path.isdir(path):
            return path.resolve()
    remedy = suggestion(os.fspath(choice), [path.name for path in packages.glob("*/")], _REMEDY)
    raise UsageError(f"{quoted(choice, 200)} is no file or folder, and no package in {packages}. {remedy}")


def _own_jar(source: Path) -> OwnJar:
    try:
        contents = _jars_in_folder(source) if source.is_dir() else _jars_in_archive(source)
        copies = tuple(map(kept_copy, contents))
        classes = {name for copy in copies for name in classes_in(copy)}
        for copy in copies:
            classes_named_in(copy)  # this reads every class, so that a damaged one is found here
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise UsageError(f"{source} cannot be read ({error}). {_REMEDY}") from None
    if not classes:
        raise UsageError(f"{source} holds no compiled Java class. {_REMEDY}")
    if "weka.core.Instances" in classes:
        raise UsageError(f"{source} holds all of WEKA. Give it as `weka`, not as `jars`.")
    sums = [copy.stem for copy in copies]
    return OwnJar(source, sums[0] if len(sums) == 1 else hashlib.sha256(" ".join(sums).encode()).hexdigest(), copies)


def _jars_in_archive(source: Path) -> list[bytes]:
    with zipfile.ZipFile(source) as archive:
        check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), source)
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        inner = sorted((name for name in names if name.endswith(".jar")), key=lambda name: (name.count("/"), name))
        is_package = any(PurePosixPath(name).name == "Description.props" for name in names)
        if inner and (is_package or not any(name.endswith(".class") for name in names)):
            return [archive.read(name) for name in inner]
    return [source.read_bytes()]


def _jars_in_folder(folder: Path) -> list[bytes]:
    jars = [path.read_bytes() for path in (*sorted(folder.glob("*.jar")), *sorted(folder.glob("lib/**/*.jar")))]
    if jars and (folder / "Description.props").exists():
        return jars
    files = sorted(path for path in folder.rglob("*") if path.suffix in _CLASS_FOLDER_ENDINGS and path.is_file())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in files:  # a ZipInfo has a fixed date, so the same classes give the same sum
            archive.writestr(zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return [packed.getvalue(), *jars] if files else jars
