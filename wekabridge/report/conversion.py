"""A `Conversion` or an `Export`, for the terminal."""

from wekabridge.report.terminal import say
from wekabridge.utils.files import FilePath
from wekabridge.utils.text import join_names
from wekabridge.workflows.convert import Conversion
from wekabridge.workflows.export_model import Export


def show_conversion(done: Conversion, target: FilePath | None) -> None:
    lines = [f"Wrote {done.rows} rows of {done.attributes} attributes to {target}."] * bool(target)
    if done.not_kept:
        lost = "; ".join(done.not_kept)
        lines.append(f"Every cell is kept, but the format has no place for {lost}. xlsx and Parquet do.")
    for path, differences in done.liac_differences.items():
        lines.append(f"liac-arff reads {path} {'differently:' if differences else 'the same.'}")
        lines += [f"- {difference}" for difference in differences]
    say("\n".join(lines), wrap=False)


def show_export(done: Export, target: FilePath | None = None) -> None:
    lines = []
    if done.rows:
        file = f"The {done.format} file" + (f", run by {done.engine}," if done.engine else "")
        reference = "WEKA" if done.reference == "weka" else "the model"
        lines.append(f"{file} agrees with {reference} on {done.agreeing} of {done.rows} rows.")
    if done.is_written:
        lines.append(
            f"Wrote {target or f'the {done.format} file'}."
            + " To check it on your rows, give `data`." * (not done.rows)
        )
    else:
        lines.append(f"Nothing was written, since these rows differ: {join_names(done.differing_rows)}.")
    if done.is_release_assumed:
        lines.append("It predicts as WEKA has done since 3.8.5. If an earlier release saved the model, give `weka`.")
    if done.is_rounded:
        lines.append("The tree was read from print, so its thresholds are rounded. Its .model file has them in full.")
    say("\n".join(lines), wrap=False)
