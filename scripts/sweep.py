"""Check generated cases against real WEKA: `sweep.py FIRST_SEED COUNT [PROCESSES]`.

Each failure is printed with the smallest case that shows it. Any 22,000 seeds in a row cover every plan.
"""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from generated.checks import LAST_BIT, Report
from generated.plans import option_plans, plan_of
from generated.running import Checker


def swept(seeds: range) -> Counter:
    """Counts of cases, of each subject's verdicts, and of the plans that WEKA answered."""
    checker, counts = Checker(), Counter()
    for seed in seeds:
        for report in checker.reports_of(plan := plan_of(seed), seed):
            counts.update((report.is_answered, subject, found[0]) for subject, found in report.verdicts.items())
            counts.update(["drawn", *["answered", plan] * report.is_answered, *["failed"] * bool(report.failures)])
            show(seed, report, checker)
    checker.stop()
    return counts


def show(seed: int, report: Report, checker: Checker) -> None:
    if report.failures:
        print(f"Seed {seed}\n{checker.described(report)}", flush=True)
    for subject, (verdict, why) in report.verdicts.items():
        if verdict == LAST_BIT:
            print(f"Seed {seed}, {subject}: rests on the last bit {why[:100]}", flush=True)


def main(first: int, count: int, processes: int = 2) -> int:
    plan_of(first)  # the lists are made once, before the threads need them
    with ThreadPoolExecutor(processes) as pool:
        parts = [range(first + part, first + count, processes) for part in range(processes)]
        counts = sum(pool.map(swept, parts), Counter())
    print(f"WEKA answered {counts['answered']:,} of the {counts['drawn']:,} cases that were drawn.")
    for is_answered, title in ((True, "Where it answered"), (False, "Where it refused or failed")):
        print(f"{title}:")
        verdicts = sorted(key[1:] for key in counts if isinstance(key, tuple) and key[0] == is_answered)
        for subject in dict(verdicts):
            own = (f"{counts[is_answered, subject, verdict]:,} {verdict}" for s, verdict in verdicts if s == subject)
            print(f"  {subject}: {', '.join(own)}")
    tried = {plan_of(seed) for seed in range(first, first + count)}
    for plan in (plan for plan in option_plans() if plan in tried and not counts[plan]):
        print(f"WEKA {plan.catalogue.release} never answered for {plan.filter or plan.learners[0]} {plan.flag or ''}")
    print(f"{counts['failed']:,} cases have a wrong answer or a crash.")
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
