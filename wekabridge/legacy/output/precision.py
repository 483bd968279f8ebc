"""The precision at which a figure is printed, which is the precision at which it is audited and compared."""

from wekabridge.evaluation.claims import Claim
from wekabridge.legacy.output.figures import COLUMNS, is_percentage
from wekabridge.legacy.output.run import Figure, Key


def weka_decimals(key: Key) -> int:
    """Return how many decimals WEKA itself prints, before it drops trailing zeros."""
    return 3 if key[0] in COLUMNS else 4


def printed_decimals(key: Key, figure: Figure) -> int:
    """Return the decimals to which a figure is held: those that it shows, since a copy in notes may be rounded.

    A whole number is exact unless it is a percentage, since nobody rounds a rate or an error to 0 or 1.
    """
    shown = len(figure.text.partition(".")[2])
    if "E" in figure.text.upper() or not (shown or is_percentage(key[0])):
        return weka_decimals(key)
    return min(shown, weka_decimals(key))


def claim_of(key: Key, figure: Figure, what: str = "") -> Claim:
    return Claim(what or key[0], figure.text, printed_decimals(key, figure), figure.line, weka_decimals(key))
