"""What lets a result show itself. `report/displays.py` does the work, and is loaded only when something is shown."""

from pkgutil import resolve_name
from typing import Any

_DISPLAYS = "wekabridge.report.displays"


class Displayed:
    """A result that prints as its command does, and is HTML in a notebook."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A dataclass would write a repr of its own, unless the class itself has one.
        cls.__repr__ = Displayed.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return resolve_name(f"{_DISPLAYS}:text_of")(self)

    def _repr_html_(self) -> str:
        return resolve_name(f"{_DISPLAYS}:html_of")(self)


class Plotted(Displayed):
    """A result that can also be drawn."""

    def plot(self, ax: Any = None, *, kind: str | None = None, **options: Any) -> Any:
        """Draw the result with Matplotlib, and return the Axes.

        Parameters
        ----------
        ax
            The Axes to draw on. By default a new figure is made.
        kind
            Which plot, such as "roc" for a comparison. An unknown kind raises an error that lists them.
        **options
            What that kind takes, such as a `measure` for "scores" or a `learner` for "confusion".

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> read_arff("arff_samples/loans.arff").plot().get_xlabel()
        'Rows'
        """
        return resolve_name(f"{_DISPLAYS}:plot")(self, ax, kind, options)
