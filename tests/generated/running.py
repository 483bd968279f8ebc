"""Running cases in a process of their own, where the kernels check their bounds and a crash is only a result."""

from wekabridge.errors import LearnerError
from wekabridge.jvm.process import Worker

from generated import checks, shrinking
from generated.checks import CRASH, Report
from generated.plans import drawn_cases

_SECONDS = 300


class Checker:
    def __init__(self):
        self._worker = Worker(lambda: {"NUMBA_BOUNDSCHECK": "1", "OPENBLAS_NUM_THREADS": "1"})

    def reports_of(self, plan, seed):
        try:
            return self._worker.call_within(_SECONDS, checks.reports_of, plan, seed)
        except LearnerError as error:
            return [Report(next(drawn_cases(plan, seed)), False, {"process": (CRASH, str(error))})]

    def described(self, report):
        """The failure as text, with the smallest case that shows it."""
        if "process" not in report.failures:
            report = self._worker.call(shrinking.shrunk, report)
        failures = "".join(f"{subject}: {verdict}. {why}\n" for subject, (verdict, why) in report.failures.items())
        return f"{failures}{report.case}"

    def stop(self):
        self._worker.stop()
