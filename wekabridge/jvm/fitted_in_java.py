"""`FittedInJava`: a fitted filter or clusterer, which stays in WEKA's own bytes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Concatenate

from wekabridge.data.header import Header
from wekabridge.jvm import runtime
from wekabridge.jvm.model_guard import model_classpath
from wekabridge.jvm.process import P, Returned
from wekabridge.jvm.release import find_release
from wekabridge.utils.files import FilePath


@dataclass(frozen=True, eq=False)
class FittedInJava:
    header: Header = field(repr=False)
    """Of the training rows."""
    content: bytes = field(repr=False)
    weka: FilePath
    """The release that runs it."""
    jars: tuple[FilePath, ...] = ()

    def call(
        self,
        function: Callable[Concatenate[tuple[str, ...], bytes, P], Returned],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> Returned:
        """Call a function in the worker, with the class path and these bytes before the arguments."""
        classpath = model_classpath(find_release(self.weka, self.jars), self.content)
        return runtime.call(function, classpath, self.content, *arguments, **keywords)
