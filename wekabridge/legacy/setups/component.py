"""`Component`: a learner, filter or loader that a set-up names."""

from dataclasses import dataclass
from typing import Any

from wekabridge.utils.options import join_options


@dataclass(frozen=True)
class Component:
    class_name: str
    options: str = ""
    content: bytes | None = None
    """In a binary file, the object itself. Only WEKA can then say what its options are."""

    @classmethod
    def of_xml(cls, element: Any) -> "Component":
        words = [item.text for item in element.findall("object[@name='options']/object") if item.text]
        return cls(element.attrib["class"], join_options(words))

    @property
    def text(self) -> str:
        return f"{self.class_name} {self.options}".strip()
