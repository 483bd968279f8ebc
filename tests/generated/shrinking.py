"""Making a failed case small: each simplification is kept if the same subject still fails in the same way."""

from dataclasses import replace

from generated.checks import checked
from generated.schemes import Scheme
from generated.tables import Row


def shrunk(report):
    """The report of the smallest case found."""
    subject, (verdict, _) = next(iter(report.failures.items()))
    is_smaller = True
    while is_smaller:
        is_smaller = False
        for simplify in (_simpler_schemes, _plainer_cases, _fewer_columns, _fewer_test_rows, _fewer_training_rows):
            skipped = 0
            while (case := next(iter(list(simplify(report.case))[skipped:]), None)) is not None:
                smaller = checked(case, [subject])
                if smaller.verdicts.get(subject, [None])[0] == verdict:
                    report, is_smaller = smaller, True
                else:
                    skipped += 1
    return report


def _simpler_schemes(case):
    return (replace(case, scheme=replace(scheme, is_last=False)) for scheme in _simpler(case.scheme))


def _simpler(scheme):
    """A part of the same kind in its place, or itself with one option less or simpler."""
    family = scheme.class_name.split(".")[1]
    for _, value in scheme.options:
        if isinstance(value, Scheme) and value.class_name.split(".")[1] == family:
            yield replace(value, is_last=scheme.is_last)
    for at, (flag, value) in enumerate(scheme.options):
        before, after = scheme.options[:at], scheme.options[at + 1 :]
        if flag not in ("-I", "-N", "-E") or not str(value).isdecimal():  # these may keep the training short
            yield replace(scheme, options=before + after)
        elif int(value) > 1:
            yield replace(scheme, options=(*before, (flag, str(int(value) // 2)), *after))
        for simpler in _simpler(value) if isinstance(value, Scheme) else ():
            yield replace(scheme, options=(*before, (flag, simpler), *after))


def _plainer_cases(case):
    def with_rows(change):
        return replace(table, train=tuple(map(change, table.train)), test=tuple(map(change, table.test)))

    table = case.table
    tables = [
        replace(table, test_size=0),
        replace(table, zone="UTC"),
        with_rows(lambda row: Row(row.cells, row.weight)),
        with_rows(lambda row: replace(row, weight="1")),
    ]
    cases = [replace(case, saving="plainly"), *(replace(case, table=plainer) for plainer in tables)]
    return (plainer for plainer in cases if plainer != case)


def _fewer_columns(case):
    columns = (at for at in range(len(case.table.declarations)) if at != case.table.class_index)
    return (replace(case, table=case.table.without_column(at)) for at in columns)


def _fewer_test_rows(case):
    return (replace(case, table=replace(case.table, test=rows)) for rows in _parts_of(case.table.test))


def _fewer_training_rows(case):
    return (replace(case, table=replace(case.table, train=rows)) for rows in _parts_of(case.table.train))


def _parts_of(rows):
    """The rows without each half, then without each quarter, and so on down to single rows."""
    size = len(rows) // 2
    while size:
        yield from (rows[:start] + rows[start + size :] for start in range(0, len(rows), size))
        size //= 2
