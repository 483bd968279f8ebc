"""Drawing schemes. The classes come from the registry, and their options from what each lists in real WEKA."""

import re
from dataclasses import dataclass, replace
from functools import cache

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.registry import algorithm_named, algorithms, filters, filters_named
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.errors import UsageError
from wekabridge.jvm import runtime
from wekabridge.jvm.artifacts import ADD_ONS
from wekabridge.jvm.hazards import NEVER
from wekabridge.jvm.release import find_release
from wekabridge.utils.options import join_options

from generated import real_weka

CLASSIFIER, FILTER = "weka.classifiers.Classifier", "weka.filters.Filter"
LEFT_OUT = {
    "-output-debug-info": "only prints",
    "-do-not-check-capabilities": "lets WEKA run on data that it cannot handle",
    "BayesNet -B": "reads a file",
    "CostSensitiveClassifier -C": "reads a file",
    "CostSensitiveClassifier -N": "reads a file",
    "InputMappedClassifier -L": "reads a file",
    "MultilayerPerceptron -G": "opens a window",
    "NaiveBayesUpdateable -D": "is refused by WEKA, or in 3.6 only prints",
    "3.6.14 Normalize -unset-class-temporarily": "is listed, but refused",
    "StringToWordVector -dictionary": "writes a file",
    "StringToWordVector -stopwords": "reads a file",
    "Vote -P": "reads a file",
}
"""The options that are never drawn, each with the reason."""
_FEW = ("1", "2", "3", "3", "5")
_ALWAYS = {
    **dict.fromkeys(["RandomForest -I", "Bagging -I", "AdaBoostM1 -I", "LogitBoost -I"], _FEW),
    **dict.fromkeys(["MultilayerPerceptron -N", "SGD -E"], ("1", "5", "20")),
    "CostSensitiveClassifier -cost-matrix": ("COSTS 0", "COSTS 0", "COSTS 3"),
}
"""Options that every drawn scheme has: it would be slow without them, or would not run."""
_VALUES = {
    **_ALWAYS,
    "MultilayerPerceptron -H": ("0", "a", "2", "3,2", "i", "o,t"),
    "StringToWordVector -P": ("w_",),
    "WordTokenizer -delimiters": (" ", " ,\n-"),
    "NGramTokenizer -delimiters": (" ", " ,\n-"),
    "LogitBoost -L": ("0.01", "0.3"),
    "SimpleEstimator -A": ("0", "0", "0.45", "2"),
    "Ranker -T": ("0", "0.05"),
}
"""For the options whose values cannot be told from their default or their synopsis."""
_RANGES = ("first-last", "first", "last", "1,2", "2-last", "2,1,last", "last-2", "3,1,2,last", "last,first", "1,1,last")
_PREDICTS_NUMBERS = ("LogitBoost",)
"""Wrappers whose members predict a number, whatever the class is."""


@dataclass(frozen=True)
class Scheme:
    class_name: str
    options: tuple[tuple[str, "str | Scheme | None"], ...] = ()
    is_last: bool = False
    """Whether its owner takes its options after a `--`."""

    @property
    def name(self):
        return self.class_name.rpartition(".")[2]

    def words(self, classes):
        """The class and its options, for data with this many classes."""
        words, last = [self.class_name], []
        for flag, value in self.options:
            if isinstance(value, Scheme) and value.is_last:
                name, *own = value.words(classes)
                last += [flag, name, *(["--", *own] if own or self.name == "BayesNet" else [])]
            elif isinstance(value, Scheme):
                words += [flag, join_options(value.words(classes))]
            elif value is None:
                words.append(flag)
            else:
                words += [flag, _costs(classes, value) if value.startswith("COSTS") else value]
        return words + last

    def parts(self):
        """Itself, and every scheme inside it."""
        yield self
        for _, value in self.options:
            if isinstance(value, Scheme):
                yield from value.parts()

    def members(self):
        return [v for _, v in self.options if isinstance(v, Scheme) and algorithm_named(v.class_name)]


def _costs(size, value):
    """A matrix, with the number after COSTS on its diagonal."""
    diagonal = value.split()[1]
    rows = (" ".join(diagonal if i == j else str(1 + (3 * i + j) % 4 * 1.5) for j in range(size)) for i in range(size))
    return f"[{'; '.join(rows)}]"


@cache
def classpath(release):
    return find_release(release).classpath(" ".join(ADD_ONS))


@cache
def flags_of(class_name, release):
    name = class_name.rpartition(".")[2]
    found = runtime.worker.call(real_weka.flags_of, classpath(release), class_name)
    return [
        flag
        for flag in found
        if not {own + flag.name for own in ("", f"{name} ", f"{release} {name} ")} & LEFT_OUT.keys()
    ]


@cache
def _classes_like(kind, default, release):
    """The classes beside a default one, such as PolyKernel, that can take its place."""
    package = default.rpartition(".")[0]
    names = [name for name in find_release(release).class_names if name.rpartition(".")[0] == package]
    names = sorted(name for name in names if "$" not in name and not NEVER.search(name))
    return runtime.worker.call(real_weka.classes_of_kind, classpath(release), kind, names)


def declared(class_name):
    return algorithm_named(class_name) or next(iter(filters_named(class_name)), None)


@dataclass(frozen=True)
class Catalogue:
    """What can be drawn: all that has a saved model in a release, or all that has a native learner."""

    release: str
    is_native: bool = False

    @cache  # noqa: B019  (there are four catalogues)
    def classes(self):
        present, part = find_release(self.release).class_names, "fit" if self.is_native else "read"
        return [found for found in (*algorithms(), *filters()) if getattr(found, part) and found.class_name in present]

    def learners(self, task=None):
        return [c for c in self.classes() if isinstance(c, Algorithm) and task in (None, *c.tasks)]

    def filters(self):
        return [found for found in self.classes() if not isinstance(found, Algorithm)]

    def flags(self, class_name):
        found, own = flags_of(class_name, self.release), declared(class_name)
        if self.is_native and own:
            return [flag for flag in found if flag.name in (o.flag for o in own.options if not o.is_fixed)]
        return found

    def is_wrapper(self, learner):
        flags = self.flags(learner.class_name)
        return any(flag.kind == CLASSIFIER and flag.name in ("-W", "-B") for flag in flags)


def members_task(wrapper, task):
    return "regression" if wrapper.name in _PREDICTS_NUMBERS else task


@dataclass
class Drawing:
    """Draws one scheme. `learners` and `filters` hold those that it must use, outermost first."""

    random: object
    catalogue: Catalogue
    learners: list
    filters: list
    wanted: tuple[str, str] | None = None
    """A class and the flag that it must have."""

    def learner(self, task, depth=0):
        choices = self.catalogue.learners(task)
        plain = [choice for choice in choices if not self.catalogue.is_wrapper(choice)]
        chosen = self.learners.pop(0) if self.learners else self.random.choice(plain if depth > 1 else choices)
        return self._with_options(chosen.class_name, members_task(chosen, task), depth + 1)

    def _filter(self, task, depth):
        choices = [found for found in self.catalogue.filters() if depth < 3 or found.name != "MultiFilter"]
        chosen = self.filters.pop(0) if self.filters else self.random.choice(choices)
        return self._with_options(chosen.class_name, task, depth + 1)

    def _with_options(self, class_name, task, depth):
        name, options = class_name.rpartition(".")[2], []
        own = declared(class_name)
        share = self.random.choice([0, 0.15, 0.3]) if own else self.random.choice([0, 0.1, 0.4])
        for flag in self.catalogue.flags(class_name):
            is_part = own and (flag.kind == FILTER or (flag.kind == CLASSIFIER and flag.name != "-calibrator"))
            is_needed = is_part or f"{name} {flag.name}" in _ALWAYS or (class_name, flag.name) == self.wanted
            if is_needed or self.random.random() < (0.6 if flag.kind and own else share):
                is_repeated = is_part and name in ("Vote", "MultiFilter")
                for _ in range(self.random.randint(1, 3) if is_repeated else 1):
                    options.append((flag.name, self._value(class_name, flag, task, depth)))
        return Scheme(class_name, self._with_fitting_search(options, task, depth))

    def _value(self, class_name, flag, task, depth):
        if not flag.takes_value:
            return None
        if not flag.kind:
            return self.random.choice(_plain_values(class_name, flag))
        own = declared(class_name)
        if flag.kind == FILTER:
            return self._filter(task, depth)
        if flag.kind != CLASSIFIER:
            is_last = any(option.flag == flag.name and option.is_last for option in own.options) if own else False
            return replace(self._component(class_name, flag, task, depth), is_last=is_last)
        if not own or flag.name == "-calibrator":
            return Scheme(flag.default.split()[0])
        if not isinstance(own, Algorithm):  # a filter's learner is none of those that must be used
            return replace(self, learners=[], filters=[]).learner(task, depth=2)
        return replace(self.learner(task, depth), is_last=flag.name == "-W")

    def _component(self, owner, flag, task, depth):
        """A kernel, a search, a tokenizer or the like. For a native learner, one that it takes."""
        default = flag.default.split()[0]
        for _ in range(40):
            choices = _classes_like(flag.kind, default, self.catalogue.release)
            name = self.random.choice([default, self.random.choice(choices)])
            found = self._with_options(name, task, depth)
            if not self.catalogue.is_native or _is_native_part(owner, flag, found):
                return found
        return Scheme(default)

    def _with_fitting_search(self, options, task, depth):
        """An evaluator of single attributes goes with the Ranker, and one of subsets with any other search."""
        evaluators = [v for _, v in options if isinstance(v, Scheme) and v.class_name.startswith(_SELECTION)]
        needs_ranker = any(_EVALUATES_SINGLY.search(scheme.name) for scheme in evaluators)
        others = [(f, v) for f, v in options if not (isinstance(v, Scheme) and v.name == "Ranker")]
        if not needs_ranker:
            return tuple(others)
        ranker = self._with_options(f"{_SELECTION}Ranker", task, depth)
        return (("-S", ranker), *((flag, value) for flag, value in others if flag != "-S"))


_SELECTION = "weka.attributeSelection."
_EVALUATES_SINGLY = re.compile("AttributeEval|PrincipalComponents|LatentSemantic")


def _is_native_part(owner, flag, part):
    own = declared(owner)
    option = next((option for option in own.options if option.flag == flag.name), None) if own else None
    if option is None:
        return True
    settings = {option.name: SchemeSpec(part.class_name, join_options(part.words(2)[1:]))}
    if _EVALUATES_SINGLY.search(part.name):
        settings["search"] = SchemeSpec("Ranker")
    try:
        own.settings(**settings)
    except UsageError:
        return False
    return True


def _plain_values(class_name, flag):
    """Numbers near the default, or the words that the synopsis offers."""
    if found := _VALUES.get(f"{class_name.rpartition('.')[2]} {flag.name}"):
        return found
    if re.search("col1|index1|start set", flag.synopsis):
        return _RANGES
    if offered := re.search(r"[<\[]([\w\s|=]+\|[\w\s|=]+)[>\]]", flag.synopsis):
        return [word.split("=")[0].strip() for word in offered[1].split("|")]
    default = flag.default or ("0.5" if re.search("double|confidence", flag.synopsis) else "1")
    if re.fullmatch(r"-?\d+", default):
        near = [str(round(int(default) * share)) for share in (0.3, 0.7)] if 5 < int(default) <= 100 else []
        return ["0", "1", "2", "3", "5", *near * 2, *["-7"] * bool(re.search("seed", flag.synopsis))]
    if re.fullmatch(r"-?[\d.]+(E-?\d+)?", default):
        return ["0", "0.1", "0.5", "1", "2", "4", repr(float(default) / 2), repr(float(default) * 0.9)]
    return [default]
