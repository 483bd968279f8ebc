"""What the cases must cover, and the case of each seed."""

import itertools
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.registry import algorithm_named
from wekabridge.jvm.release import BUNDLED_VERSION
from wekabridge.utils.options import join_options

from generated.schemes import Catalogue, Drawing, Scheme, members_task
from generated.tables import Needs, Table, drawn_table

RELEASES = ("3.6.14", "3.8.6", BUNDLED_VERSION)
NATIVE = Catalogue(BUNDLED_VERSION, is_native=True)
CATALOGUES = (*map(Catalogue, RELEASES), NATIVE)
_SAVINGS = ("plainly", "plainly", "plainly", "without header", "after a test", "row by row")
_DRAWS = 12
_NUMBERS_ALONE = {"kinds": ("numeric",), "is_complete": True, "is_positive": True, "has_two_classes": True}
_PLAINER_DATA = [{}, {}, {"has_two_classes": True}, {"kinds": ("nominal",), "is_complete": True}, _NUMBERS_ALONE]
"""What to try in turn while WEKA refuses the data."""


@dataclass(frozen=True)
class Case:
    scheme: Scheme
    table: Table
    release: str
    saving: str = "plainly"
    """One of `_SAVINGS`: how the model is trained and saved."""
    is_thorough: bool = False
    """Whether the slow ways through Java are checked too."""
    exported: str = "loaded"
    """Which model the exports are made from: "loaded" or "native"."""

    @property
    def words(self):
        return self.scheme.words(self.table.declarations[self.table.class_index].count(",") + 1)

    def __str__(self):
        table = self.table
        facts = f"WEKA {self.release}, class {table.class_index + 1}, saved {self.saving}, in {table.zone}"
        rows = replace(table, test_size=0).test_text().partition("@data\n")[2]
        repeated = f", repeated to {table.test_size}" if table.test_size else ""
        return f"{join_options(self.words)}\n{facts}\n{table.training_text()}% The test rows{repeated}:\n{rows}"


@dataclass(frozen=True)
class Plan:
    """What a case must hold. All else in it is drawn freely."""

    catalogue: Catalogue
    learners: tuple[str, ...]
    """Outermost first."""
    filter: str | None = None
    flag: str | None = None
    """An option of the filter, or else of the learner."""

    def tasks(self):
        def can_do(task, names):
            learner = algorithm_named(names[0])
            return task in learner.tasks and (len(names) == 1 or can_do(members_task(learner, task), names[1:]))

        return [task for task in ("classification", "classification", "regression") if can_do(task, self.learners)]


@cache
def option_plans():
    """Each class with each of its options, and with none."""
    plans = []
    for catalogue in CATALOGUES:
        for found in catalogue.classes():
            is_learner = isinstance(found, Algorithm)
            place = ((found.name,), None) if is_learner else (("FilteredClassifier",), found.class_name)
            flags = [None, *(flag.name for flag in catalogue.flags(found.class_name))]
            plans += [Plan(catalogue, *place, flag) for flag in flags]
    return _shuffled(plans)


@cache
def nesting_plans(depth):
    """Each learner inside each series of so many wrappers."""
    plans = []
    for catalogue in CATALOGUES:
        learners = catalogue.learners()
        wrappers = [learner.name for learner in learners if catalogue.is_wrapper(learner)]
        members = [learner.name for learner in learners if depth == 1 or learner.name not in wrappers]
        plans += [Plan(catalogue, names) for names in itertools.product(*[wrappers] * depth, members)]
    return _shuffled([plan for plan in plans if plan.tasks()])


@cache
def filter_plans():
    """Each learner behind each filter."""
    return _shuffled(
        [
            Plan(catalogue, ("FilteredClassifier", learner.name), found.class_name)
            for catalogue in CATALOGUES
            for learner in catalogue.learners()
            for found in catalogue.filters()
        ]
    )


@cache
def native_plans():
    """Those of the native learners once more, since training has more ways to go wrong than predicting has."""
    return [plan for plan in option_plans() if plan.catalogue.is_native]


def _shuffled(plans):
    return Random(0).sample(plans, len(plans))


def plan_of(seed):
    """Seeds go through the lists in turn, so any 22,000 in a row meet every plan."""
    lists = option_plans(), nesting_plans(1), nesting_plans(2), filter_plans(), native_plans()
    turn, which = divmod(seed, len(lists))
    return lists[which][turn % len(lists[which])]


def drawn_cases(plan, seed):
    """Cases that follow the plan. The caller takes them until WEKA accepts one."""
    random, catalogue = Random(seed), plan.catalogue
    filters = [found for found in catalogue.filters() if found.class_name == plan.filter]
    wanted = plan.filter or algorithm_named(plan.learners[0]).class_name, plan.flag
    for plainer in itertools.islice(itertools.cycle(_PLAINER_DATA), _DRAWS):
        task = random.choice(plan.tasks())
        scheme = Drawing(random, catalogue, list(map(algorithm_named, plan.learners)), [*filters], wanted).learner(task)
        has_text = any(part.name == "StringToWordVector" for part in scheme.parts())
        table = drawn_table(random, Needs(task, has_text, **plainer))
        if catalogue.is_native:  # the native learners give what WEKA gives in UTC, trained at once
            yield Case(
                scheme, replace(table, zone="UTC"), catalogue.release, exported=random.choice(["loaded", "native"])
            )
        else:
            yield Case(scheme, table, catalogue.release, random.choice(_SAVINGS), random.random() < 0.01)
