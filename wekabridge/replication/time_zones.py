"""The time zones in which a run's dates may have been read. WEKA takes its machine's, and prints it nowhere."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.columns import encode_column
from wekabridge.data.time_zones import distinct_zones
from wekabridge.replication.plan import Plan

_NUMBER = re.compile(r"-?\d[\d.E-]*|\s")


def differ_only_in_numbers(saved: list[str], fresh: list[str]) -> bool:
    return _NUMBER.sub("", "".join(saved)) == _NUMBER.sub("", "".join(fresh))


def in_other_zones(plan: Plan) -> Iterator[Plan]:
    """The plan for each zone that gives its dates other values than UTC does."""
    data = plan.data
    dates = [one for one in data.attributes if one.date_pattern and not DatePattern(one.date_pattern).has_zone]
    if not dates:
        return
    for zone in distinct_zones(np.concatenate([encode_column(one, data.frame[one.name])[0] for one in dates])):
        declared = {**data.declared, **{one.name: replace(one, time_zone=zone) for one in dates}}
        clue = f"the dates were read in the time zone {zone}, or in one with the same clocks"
        yield replace(plan, data=replace(data, declared=declared), inferred=[*plan.inferred, clue])
