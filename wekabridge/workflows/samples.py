"""The samples that the docs use. A wheel holds them inside the package, and a clone beside it."""

from pathlib import Path

from wekabridge.utils.files import FilePath, atomic, check_replaceable

_PACKAGE = Path(__file__).parents[1]


def copy_samples(folder: FilePath, *, overwrite: bool = False) -> list[Path]:
    """Copy the samples into `folder`, laid out as in a clone, and return their paths. Equal files are left alone."""
    root = _PACKAGE / "samples" if (_PACKAGE / "samples").is_dir() else _PACKAGE.parent
    sources = sorted([*root.glob("arff_samples/*"), *root.glob("scripts/studies/*")])
    contents = {Path(folder) / source.relative_to(root): source.read_bytes() for source in sources}
    new = {path: content for path, content in contents.items() if not path.is_file() or path.read_bytes() != content}
    for path in new:
        check_replaceable(path, overwrite)
    for path, content in new.items():
        with atomic(path) as temporary:
            temporary.write_bytes(content)
    return list(contents)
