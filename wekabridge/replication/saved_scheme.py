"""From the text of a saved scheme to one that a release may run. Nothing in it runs before the guard has passed it."""

import re
from dataclasses import dataclass

from wekabridge.errors import UsageError
from wekabridge.jvm.guard import check_class_name, check_objects, check_untrusted
from wekabridge.jvm.release import Release
from wekabridge.jvm.runnable import CLASSIFIER, Runnable, runnable
from wekabridge.utils.options import join_options

_OPTION_WITH_VALUES = re.compile(r"-[A-Za-z]\S*(?: (?!-[A-Za-z])\S+)*")
# LibSVM always prints the folder that WEKA was started in, as the place for a copy of its model.
_MODEL_COPY = re.compile(r" -model .{1,1000}?(?= -seed -?\d)")


@dataclass(frozen=True)
class Accepted:
    runnable: Runnable
    left_out: tuple[str, ...]
    """The options that the release does not have, such as -num-slots before 3.7."""

    @property
    def text(self) -> str:
        return join_options([self.runnable.scheme.class_name, *self.runnable.scheme.options])

    @property
    def omissions(self) -> list[str]:
        version = self.runnable.release.version
        return [f"WEKA {version} has no option {option}, so it was left out" for option in self.left_out]


def accepted(text: str, release: Release, interface: str = CLASSIFIER, *, is_trusted: bool = False) -> Accepted:
    """Take out the options that the release refuses. Each shorter scheme is judged anew, as WEKA reads it otherwise."""
    if not is_trusted and "." in (name := text.split()[0]):
        check_class_name(name, release)
    text = join_options(
        release.words(_MODEL_COPY.sub("", text) if "LibSVM" in text else text, interface.rpartition(".")[0])
    )
    left_out: list[str] = []
    while True:
        try:
            found = runnable(text, release, interface) if is_trusted else _judged(text, release, interface)
            return Accepted(found, tuple(left_out))
        except UsageError as error:
            refused = _OPTION_WITH_VALUES.findall(str(error).partition("Illegal options:")[2])
            shorter = text
            for option in refused:
                shorter = re.sub(rf' {re.escape(option)}(?=[ "\\]|$)', "", shorter, count=1)
            if shorter == text:
                raise
            text, left_out = shorter, left_out + refused


def _judged(text: str, release: Release, interface: str) -> Runnable:
    check_untrusted(release.words(text), release)
    found = runnable(text, release, interface)
    check_objects(found.inspection)  # these are other objects, if an option that opens a window was dropped
    return found
