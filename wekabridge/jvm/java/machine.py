"""Starting the JVM, loading each release's classes, and turning Java's exceptions into ours."""

import gc
import logging
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from wekabridge.errors import LearnerError, UsageError, WekabridgeError
from wekabridge.jvm.installed_java import size_in
from wekabridge.jvm.java.objects import fields_of
from wekabridge.jvm.process import Exhausted
from wekabridge.jvm.release import Scheme, find_release
from wekabridge.utils.shell import how_to_set
from wekabridge.utils.text import quoted, suggestion

_MAX_STACK_MB = 255 if sys.platform == "win32" else 1024
"""On Windows, Python refuses a thread a larger stack. Elsewhere Java does."""
_USUAL_TOLERANCE = 1e-6
_started_with: list[str] = []


def start() -> None:
    from weka.core import jvm

    # Java runs on Python's threads here, and -Xss alone would not reach them.
    threading.stack_size(_stack_bytes())
    _started_with[:] = find_release().classpath()
    importing = threading.Thread(target=_import_usual_modules)
    importing.start()
    jvm.start(class_path=_started_with, bundled=False, packages=False, logging_level=logging.ERROR)
    importing.join()
    threading.Thread(target=_keep_heap_small, daemon=True).start()
    # JPype has Python collect after each of Java's collections. With the libraries' objects set aside, that is quick.
    gc.freeze()


def _import_usual_modules() -> None:
    """Import what nearly every command calls first. Python would otherwise be idle while Java starts."""
    for name in ("inspection", "classify"):
        import_module(f"wekabridge.jvm.java.{name}")


def _stack_bytes() -> int:
    return min(size_in(os.environ["JAVA_TOOL_OPTIONS"], "-Xss"), _MAX_STACK_MB * 2**20)


class Weka:
    """The classes of one release. Any but the bundled one gets a class loader of its own."""

    def __init__(self, classpath: tuple[str, ...]) -> None:
        from jpype import JArray, JClass

        loaders = JClass("java.lang.ClassLoader")
        if list(classpath) == _started_with:
            self.loader = loaders.getSystemClassLoader()
        else:
            urls = JArray(JClass("java.net.URL"))([JClass("java.io.File")(jar).toURI().toURL() for jar in classpath])
            self.loader = JClass("java.net.URLClassLoader")(urls, loaders.getPlatformClassLoader())
        self._classes: dict[str, Any] = {}
        self.is_legacy = self.loader.getResource("weka/core/DenseInstance.class") is None

    def __getitem__(self, name: str) -> Any:
        if name not in self._classes:
            from jpype import JClass

            self._classes[name] = JClass(name, loader=self.loader)
        return self._classes[name]

    def new(self, class_name: str) -> Any:
        """Return an object of a class, at its default options."""
        kind = self[class_name]
        try:
            return kind()
        except TypeError:  # JPype finds no constructor to call
            raise UsageError(f"{class_name} has no public constructor without arguments, so it cannot run.") from None

    def create(self, scheme: Scheme) -> Any:
        from jpype import JArray, JString

        if self.is_legacy and "GeneticSearch" in " ".join(scheme.options):
            self._forget_earlier_data()
        made = self.new(scheme.class_name)
        options = JArray(JString)(scheme.options)
        early = self._simple_cart_options(options) if scheme.short_name == "SimpleCart" else []
        if isinstance(made, self["weka.core.OptionHandler"]):
            made.setOptions(options)
        self["weka.core.Utils"].checkForRemainingOptions(options)
        for name, value in [*early, *scheme.properties]:
            _set_property(made, name, value)
        return made

    def reset_tolerance(self) -> None:
        """Restore the tolerance of WEKA's comparisons. In WEKA 3.6, training M5 lowers it for all later learners."""
        self["weka.core.Utils"].SMALL = _USUAL_TOLERANCE

    def set_tolerance_for_folds(self, scheme: Scheme) -> None:
        """Lower the tolerance for a fold of M5, as WEKA has by then done in training on all rows."""
        if re.search(r"\.M5(P|Rules)\b", " ".join([scheme.class_name, *scheme.options])):
            self["weka.classifiers.trees.m5.YongSplitInfo"](0, 0, 0)

    def _forget_earlier_data(self) -> None:
        """Clear the table that BayesNet's genetic searches in WEKA 3.6 lay out for the first data that they see."""
        for package in ("local", "global"):
            search = self[f"weka.classifiers.bayes.net.search.{package}.GeneticSearch"]
            if (table := fields_of(search).get("g_bIsSquare")) is not None:
                table.set(None, None)

    def _simple_cart_options(self, options: Any) -> list[tuple[str, object]]:
        """Take out SimpleCart's own options. It hands them to its parent class first, which newer releases refuse."""
        utils = self["weka.core.Utils"]
        values = {"M": ("min_num_obj", float), "N": ("num_folds_pruning", int), "C": ("size_per", float)}
        flags = {"U": ("use_prune", False), "H": ("heuristic", False), "A": ("use_one_se", True)}
        texts = {flag: str(utils.getOption(flag, options)) for flag in values}
        try:
            found: list[tuple[str, object]] = [(name, kind(texts[f])) for f, (name, kind) in values.items() if texts[f]]
        except ValueError as error:
            raise UsageError(f"An option is not a number ({error})") from None
        return found + [setting for flag, setting in flags.items() if utils.getFlag(flag, options)]


def _by_name(target: Any, prefix: str, fits: Callable[[list[Any]], bool]) -> dict[str, Any]:
    """Return the target's getters or setters, by their names in snake case."""
    methods = (
        m for m in target.getClass().getMethods() if m.getName().startswith(prefix) and fits(m.getParameterTypes())
    )
    return {re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", method.getName()[3:]).lower(): method for method in methods}


def _takes_nothing(kinds: list[Any]) -> bool:
    return not len(kinds)


def _takes_one_plain_value(kinds: list[Any]) -> bool:
    from jpype import JString

    return len(kinds) == 1 and (kinds[0].isPrimitive() or kinds[0] == JString.class_)


def _set_property(target: Any, name: str, value: object) -> None:
    """Set an option by its name. As in scikit-learn, `a__b` is the option b of the part a."""
    name, _, inner = name.partition("__")
    found = _by_name(target, "get", _takes_nothing) if inner else _by_name(target, "set", _takes_one_plain_value)
    name = next((known for known in found if known.replace("_", "") == name.replace("_", "").lower()), name)
    if name not in found:
        remedy = suggestion(name, found, f"It has {', '.join(sorted(found))}.")
        raise UsageError(f"{target.getClass().getSimpleName()} has no option {quoted(name)}. {remedy}")
    method = getattr(target, found[name].getName())
    if inner:
        if (part := method()) is None:
            raise UsageError(f"{target.getClass().getSimpleName()} has no {name} yet, so its options cannot be set.")
        return _set_property(part, inner, value)
    kind = found[name].getParameterTypes()[0].getSimpleName()
    try:
        method(int(value) if kind in ("int", "long") and isinstance(value, float) and value.is_integer() else value)
    except (TypeError, OverflowError):
        raise UsageError(f"The option {name} takes a value of type {kind}, not {value!r}.") from None


_loaded = cache(Weka)
_loading = threading.Lock()


@contextmanager
def using(classpath: tuple[str, ...], failure: type[WekabridgeError] = LearnerError) -> Iterator[Weka]:
    """Begin a job with a release's classes, as a new JVM has them. A Java exception is raised as `failure`."""
    with _loading, _java_errors_as(failure):
        weka = _loaded(classpath)
    with on_this_thread(weka, failure):
        weka.reset_tolerance()
        yield weka


@contextmanager
def on_this_thread(weka: Weka, failure: type[WekabridgeError] = LearnerError) -> Iterator[None]:
    """Let this thread take part in a job that has begun."""
    from jpype import JClass

    with _java_errors_as(failure):
        JClass("java.lang.Thread").currentThread().setContextClassLoader(weka.loader)
        yield


@contextmanager
def _java_errors_as(failure: type[WekabridgeError]) -> Iterator[None]:
    from jpype import JException

    try:
        yield
    except JException as error:
        raise _translated(error, failure) from None


def _translated(error: Any, failure: type[WekabridgeError]) -> WekabridgeError:
    while error.getCause() is not None:
        error = error.getCause()
    kind = error.getClass().getSimpleName()
    if kind == "OutOfMemoryError":
        more_memory = how_to_set("WEKABRIDGE_JAVA_OPTIONS", "-Xmx16g")
        return Exhausted(f"Java ran out of memory. Use fewer `jobs`, or {more_memory} or more.")
    if kind == "StackOverflowError":
        if _stack_bytes() >= _MAX_STACK_MB * 2**20:
            return Exhausted("Java ran out of the largest stack that it can have here. Limit the model's depth.")
        more_stack = how_to_set("WEKABRIDGE_JAVA_OPTIONS", f"-Xss{_MAX_STACK_MB}m")
        return Exhausted(f"Java ran out of stack on a deep model. To give it the most that it can have, {more_stack}.")
    message = " ".join((error.getMessage() or "").split())[:400]
    message = message.replace("unary class!", "unary class! The data has only one class.")
    is_wekas = error.getClass().getName().startswith("weka.")
    speaks_for_itself = is_wekas or kind in ("Exception", "IllegalArgumentException")
    return failure(message if message and speaks_for_itself else f"{kind}: {message}")


def java_version() -> str:
    from jpype import JClass

    return str(JClass("java.lang.System").getProperty("java.version"))


_GROWTH = 1.4
_SLACK_BYTES = 2**24
_POLL_SECONDS = 0.5
_BYTES_PER_SECOND = 2**25
"""A collection takes time in step with what is alive. Resting at this rate keeps that to a few percent."""


def _keep_heap_small() -> None:
    """Collect whenever the old generation has outgrown what the last collection left.

    The parallel collector is the fastest for this work, but it leaves old garbage until the heap reaches its limit, a
    quarter of the machine's memory.
    """
    from jpype import JClass

    time.sleep(2)  # a short command never pays for this
    pools = JClass("java.lang.management.ManagementFactory").getMemoryPoolMXBeans()
    old, alive = next(pool for pool in pools if "Old" in str(pool.getName())), 0
    while True:
        if old.getUsage().getUsed() > _GROWTH * alive + _SLACK_BYTES:
            JClass("java.lang.System").gc()
            alive = old.getUsage().getUsed()
            time.sleep(alive / _BYTES_PER_SECOND)
        time.sleep(_POLL_SECONDS)
