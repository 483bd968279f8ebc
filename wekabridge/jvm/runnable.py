"""From the text of a scheme to one that runs here: on a release that can run it, and with no window."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from wekabridge.errors import UsageError
from wekabridge.jvm import runtime
from wekabridge.jvm.hazards import STATIC_STATE, FileUse, Inspection
from wekabridge.jvm.java import inspection as java_inspection
from wekabridge.jvm.release import (
    BUNDLED_VERSION,
    REFERENCE_VERSIONS,
    NoSuchClass,
    Release,
    Scheme,
    check_kind,
    find_release,
)
from wekabridge.jvm.release_index import indexed_classes, releases_with

CLASSIFIER, FILTER = "weka.classifiers.Classifier", "weka.filters.Filter"
CLUSTERER = "weka.clusterers.Clusterer"
_WINDOW_OPTION = re.compile(r'(?<![^\s"])-G(?![^\s"\\])')
_USUAL_ADD_ONS = ("naiveBayesTree", "simpleCART", "simpleEducationalLearningSchemes")
"""Every default comparison runs these, so they are named among a result's versions but get no note."""
_FAULT = f"WEKA {BUNDLED_VERSION} fails on reduced-error pruning (-R)"


@dataclass(frozen=True)
class Runnable:
    scheme: Scheme
    release: Release
    inspection: Inspection

    def noting(self, *notes: str) -> "Runnable":
        return replace(self, scheme=replace(self.scheme, notes=(*notes, *self.scheme.notes)))

    @property
    def files(self) -> list[FileUse]:
        return self.inspection.files

    @property
    def text(self) -> str:
        return " ".join([self.scheme.class_name, *self.scheme.options])

    @property
    def add_ons(self) -> dict[str, str]:
        """The version of each pinned add-on and library that it needs."""
        return {artifact.name: artifact.version for artifact in self.release.add_ons(self.text)}

    def threads(self, wanted: int) -> int:
        """Return how many folds may run at once: one if a class keeps static state, as one in a user's jar may."""
        return wanted if self.release.is_examined and not self.inspection.has(*STATIC_STATE) else 1


def runnable(
    text: str, release: Release, interface: str = CLASSIFIER, properties: tuple[tuple[str, object], ...] = ()
) -> Runnable:
    """Build a scheme on this release, or on another that can run it if the user has named none.

    Raise `UsageError` for an unknown class or option.
    """
    first_reason = None
    others = [version for version in REFERENCE_VERSIONS if version != release.version] if release.is_default else []
    while True:
        try:
            found = _built(text, release, interface, properties)
        except UsageError as error:
            reason, others = _other_releases(error, text, release, others)
            if not others:
                raise
        else:
            if not (found.inspection.prunes_by_held_out_rows and release.version == BUNDLED_VERSION):
                return found.noting(f"run on WEKA {release.version}, since {first_reason}") if first_reason else found
            if not others:
                return found.noting(f"{_FAULT}, so leave the release open or name 3.8.6")
            reason = _FAULT
        first_reason = first_reason or reason
        release = replace(find_release(others.pop(0)), own=release.own)


def _other_releases(error: UsageError, text: str, release: Release, others: list[str]) -> tuple[str, list[str]]:
    """Return why a release cannot build a scheme, and those of the others that may."""
    if isinstance(error, NoSuchClass):
        ending = "." + error.name.lstrip(".").casefold()
        names = [name for name in indexed_classes() if f".{name}".casefold().endswith(ending)]
        having = {version for name in names for version in releases_with(name)}
        return f"{release.version} has no {error.name.rpartition('.')[2]}", [v for v in others if v in having]
    is_nested_cart = "Illegal options" in str(error) and "simplecart" in "".join(text.lower().split()[1:])
    return f"{release.version} refuses the options of a nested SimpleCart", others if is_nested_cart else []


def _built(text: str, release: Release, interface: str, properties: tuple[tuple[str, object], ...]) -> Runnable:
    package = interface.rpartition(".")[0]

    def build(text: str) -> Runnable:
        scheme = replace(release.scheme(text, package), properties=properties)
        check_kind(scheme.class_name, package)
        return Runnable(scheme, release, runtime.call(java_inspection.inspect, scheme, interface))

    found = _without_windows(text, build)
    added = [f"{name} {version}" for name, version in found.add_ons.items() if name not in _USUAL_ADD_ONS]
    added += [jar.source.name for jar in release.own]
    return found.noting(f"with {', '.join(added)} added to WEKA {release.version}") if added else found


def _without_windows(text: str, build: Callable[[str], Runnable]) -> Runnable:
    """Build a scheme without each -G that opens a window. Other classes have a -G too, so each is tried in WEKA."""
    found = build(text)
    if not found.inspection.windows:
        return found
    for option in reversed(list(_WINDOW_OPTION.finditer(text))):
        shorter = text[: option.start()] + text[option.end() :]
        try:
            trial = build(shorter)
        except UsageError:
            continue
        if trial.inspection.windows < found.inspection.windows:
            text, found = shorter, trial.noting("-G was dropped, since it only opens a window")
    if found.inspection.windows:
        raise UsageError("It would open a window. Leave out that option.")
    return found
