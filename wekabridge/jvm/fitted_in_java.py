"""`FittedInJava`: a fitted filter or clusterer, which stays in WEKA's own bytes."""

from dataclasses import dataclass, field
from typing import Any

from wekabridge.data.header import Header
from wekabridge.files import FilePath
from wekabridge.jvm import runtime
from wekabridge.jvm.model_guard import model_classpath
from wekabridge.jvm.release import find_release


@dataclass(frozen=True, eq=False)
class FittedInJava:
    header: Header = field(repr=False)
    """Of the training rows."""
    content: bytes = field(repr=False)
    weka: FilePath
    """The release that runs it."""
    jars: tuple[FilePath, ...] = ()

    def call(self, task: str, *arguments: Any) -> Any:
        """Run a task of the worker that takes a class path, these bytes and the arguments."""
        classpath = model_classpath(find_release(self.weka, self.jars), self.content)
        return runtime.call(task, classpath, self.content, *arguments)
