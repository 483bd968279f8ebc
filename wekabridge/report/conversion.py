"""A `Conversion`, for the terminal."""

from wekabridge.files import FilePath
from wekabridge.report.terminal import say
from wekabridge.workflows.convert import Conversion


def show_conversion(done: Conversion, target: FilePath | None) -> None:
    lines = [f"Wrote {done.rows} rows of {done.attributes} attributes to {target}."] * bool(target)
    if done.not_kept:
        lost = "; ".join(done.not_kept)
        lines.append(f"Every cell is kept, but the format has no place for {lost}. xlsx and Parquet do.")
    for path, differences in done.liac_differences.items():
        lines.append(f"liac-arff reads {path} {'differently:' if differences else 'the same.'}")
        lines += [f"- {difference}" for difference in differences]
    say("\n".join(lines), wrap=False)
