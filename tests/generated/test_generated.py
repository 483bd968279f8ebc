"""Generated cases against real WEKA. `scripts/sweep.py` runs many more, on other seeds."""

from collections import Counter

import pytest

from wekabridge.algorithms.registry import algorithms, filters
from wekabridge.algorithms.rules import one_r
from wekabridge.jvm import runtime

from generated import real_weka
from generated.checks import EQUAL, WRONG, checked
from generated.plans import CATALOGUES, NATIVE, Case, drawn_cases, nesting_plans, option_plans, plan_of
from generated.running import Checker
from generated.schemes import LEFT_OUT, Scheme, classpath, declared
from generated.shrinking import shrunk
from generated.tables import Row, Table

SEEDS = range(300)


@pytest.mark.slow
def test_each_answer_is_wekas_or_is_refused_by_name():
    checker, counts = Checker(), Counter()
    try:
        for seed in SEEDS:
            for report in checker.reports_of(plan_of(seed), seed):
                assert not report.failures, f"Seed {seed}\n{checker.described(report)}"
                counts.update((subject, verdict) for subject, (verdict, _) in report.verdicts.items())
    finally:
        checker.stop()
    for subject in ("loaded", "native", "weka", "own labels", ".json", ".py", ".sql", ".onnx"):
        assert counts[subject, EQUAL] > len(SEEDS) / 5, counts


def taken_by_weka(plan):
    """The first scheme of the plan whose options WEKA accepts."""
    path = classpath(plan.catalogue.release)
    cases = (case for seed in range(3) for case in drawn_cases(plan, seed))
    return next(
        (c.scheme for c in cases if runtime.worker.call(real_weka.takes_options, path, c.words)),
        None,
    )


def test_every_class_and_option_is_drawn():
    drawn = set()
    for plan in option_plans():
        for part in scheme.parts() if (scheme := taken_by_weka(plan)) else ():
            drawn |= {(plan.catalogue, part.class_name, flag) for flag in (None, *dict(part.options))}
    wanted = {
        (catalogue, found.class_name, flag)
        for catalogue in CATALOGUES
        for found in catalogue.classes()
        for flag in (None, *(flag.name for flag in catalogue.flags(found.class_name)))
    }
    wanted |= {
        (NATIVE, found.class_name, option.flag)
        for found in NATIVE.classes()
        for option in found.options
        if not option.is_fixed and f"{found.name} {option.flag}" not in LEFT_OUT
    }
    assert not "\n".join(sorted(f"{catalogue} {name} {flag}" for catalogue, name, flag in wanted - drawn))
    assert {name for _, name, _ in drawn} >= {found.class_name for found in (*algorithms(), *filters())}


def test_every_wrapper_is_drawn_around_every_member():
    for plan in nesting_plans(1) + nesting_plans(2)[::10]:
        scheme = next(drawn_cases(plan, 0)).scheme
        nested = [scheme]
        while len(nested) < len(plan.learners):
            nested.append(nested[-1].members()[0])
        assert tuple(part.name for part in nested) == plan.learners
    assert {plan.learners[0] for plan in nesting_plans(2)} == {
        found.name for found in algorithms() if ".meta." in found.class_name or ".misc." in found.class_name
    }


def test_a_planted_fault_is_found_and_shrunk(monkeypatch):
    honest = one_r._rule_list
    monkeypatch.setattr(
        one_r, "_rule_list", lambda header, at, cuts, classes: honest(header, at, cuts, [1 - c for c in classes])
    )
    rows = tuple(Row((f"v{at % 2}", str(at), f"c{at % 2}")) for at in range(20))
    member = Scheme(declared("OneR").class_name, (("-B", "3"),), is_last=True)
    scheme = Scheme(declared("Bagging").class_name, (("-I", "3"), ("-W", member)))
    found = checked(Case(scheme, Table(("x {v0,v1}", "z numeric", "y {c0,c1}"), 2, rows, rows), "3.8.6"), ["loaded"])
    assert found.verdicts["loaded"][0] == WRONG
    small = shrunk(found).case
    assert (small.words, len(small.table.declarations), len(small.table.test)) == ([member.class_name], 2, 1)
    assert len(small.table.train) <= 2
