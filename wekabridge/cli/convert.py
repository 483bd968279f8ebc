"""`wekabridge convert`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from wekabridge.cli import options
from wekabridge.errors import UsageError
from wekabridge.report.terminal import say


@options.with_groups
def convert(
    source: Annotated[
        Path,
        Argument(
            metavar="IN", help="Data, a model, WEKA output, an experiment, a flow, a script or a published table."
        ),
    ],
    target: Annotated[
        Path | None,
        Argument(
            metavar="OUT", help="Its ending picks the format: .toml for a study; .json, .onnx, .py or .sql for a model."
        ),
    ] = None,
    *,
    reading: options.ReadingGroup,
    check: Annotated[bool, Option("--check", help="Tell whether liac-arff reads the ARFF differently.")] = False,
    data: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="For a study: its data; repeat it for more. For a model: rows to check it on."),
    ] = None,
    dialect: Annotated[
        str | None, Option(metavar="NAME", help="For SQL: such as postgres. [default: SQLite and DuckDB]")
    ] = None,
    keep: Annotated[list[str] | None, Option(metavar="COLUMN", help="For SQL: pass this column through too.")] = None,
    table: options.TableChoice = None,
    test: options.Test = None,
    scheme: Annotated[str | None, Option(metavar="CLASS", help="For a study: the scheme, if IN lacks it.")] = None,
    folds: Annotated[int | None, Option(metavar="N", help="For a study: the folds, if IN lacks them.")] = None,
    split: Annotated[float | None, Option(metavar="PERCENT", help="For a study: the split, if IN lacks it.")] = None,
    weka: options.Weka = None,
    jars: options.Jars = None,
    native: Annotated[bool, Option("--native", help="For a study: add each learner's native: form.")] = False,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Convert data between formats, an old WEKA run into a study file, or a model for production."""
    from wekabridge.exporters.lookup import EXPORTERS
    from wekabridge.report.strict_json import to_json

    if target and (target.suffix.lower() in EXPORTERS or source.suffix.lower() == ".model"):
        from wekabridge.report.conversion import show_export
        from wekabridge.workflows.export_model import export_model

        unfit: dict[str, object] = {
            "check": check,
            "test": test,
            "scheme": scheme,
            "folds": folds,
            "split": split,
            "native": native,
        }
        unfit |= {name: reading.get(name) for name in ("nominal", "drop", "grades")}
        if named := [f"`{name}`" for name, value in unfit.items() if value]:
            raise UsageError(f"A model is converted without {' or '.join(named)}. Leave that out.")
        if data and len(data) > 1:
            raise UsageError("A model is checked on one file. Give --data once.")
        given: dict[str, Any] = {"data": data[0] if data else None, "dialect": dialect, "keep": keep or (), **reading}
        export = export_model(source, target, overwrite=overwrite, weka=weka, jars=jars, **given)
        if json:
            print(to_json(asdict(export)))
        else:
            show_export(export, target)
        raise Exit(0 if export.is_written else 1)
    if dialect or keep:
        raise UsageError("--dialect and --keep are for a model. Give OUT the ending .json, .onnx, .py or .sql.")
    if target and target.suffix.lower() == ".toml":
        from wekabridge.studies.conversion import convert_to_study

        if check:
            raise UsageError("--check is for data files. Leave it out.")
        draft = convert_to_study(
            source,
            target,
            data=data or (),
            test=test,
            scheme=scheme,
            folds=folds,
            split=split,
            weka=weka,
            jars=jars,
            native=native,
            overwrite=overwrite,
            **reading,
        )
        if json:
            print(to_json({"learners": draft.schemes, "notes": draft.notes}))
        else:
            count = f"{len(draft.schemes)} learner{'s' * (len(draft.schemes) != 1)}"
            say("\n".join([f"Wrote a study of {count} to {target}.", *draft.notes]), wrap=False)
        return
    from wekabridge.legacy.published.reader import is_table
    from wekabridge.report.conversion import show_conversion
    from wekabridge.workflows.convert import convert as run

    if data or test or native or scheme or folds or split or weka or jars:
        raise UsageError(
            "--data, --test, --native and the options of a run are for a study. Give OUT the ending .toml."
        )
    may_be_claims = target and target.suffix.lower() == ".csv" and not check
    if table is not None or (may_be_claims and is_table(source, reading.get("encoding"))):
        _convert_table(source, target, table, reading, overwrite=overwrite, json=json)
        return
    done = run(source, target, overwrite=overwrite, check=check, **reading)
    if json:
        print(to_json(asdict(done)))
    else:
        show_conversion(done, target)
    raise Exit(1 if any(done.liac_differences.values()) else 0)


def _convert_table(
    source: Path, target: Path | None, choice: int | None, reading: options.ReadingGroup, *, overwrite: bool, json: bool
) -> None:
    from wekabridge.legacy.published.claims_file import claims_text
    from wekabridge.legacy.published.reader import read_table
    from wekabridge.report.strict_json import to_json
    from wekabridge.report.understanding import show_understanding, understanding_document
    from wekabridge.utils.files import check_not_an_input, write_text

    if target is None or target.suffix.lower() != ".csv":
        raise UsageError("A published table is converted into a claims file. Give OUT the ending .csv.")
    if named := [f"`{name}`" for name, value in reading.items() if value and name != "encoding"]:
        raise UsageError(f"A published table is converted without {' or '.join(named)}. Leave that out.")
    check_not_an_input(target, source)
    table = read_table(source, choice, reading.get("encoding"))
    write_text(target, claims_text(table), overwrite=overwrite)
    if json:
        print(to_json(understanding_document(table)))
    else:
        show_understanding(table)
        say(f"\nWrote the claims to {target}.", wrap=False)
