"""Plots. `charts.py`, `drawings.py` and `tree.py` draw on given axes, and `images.py` sizes them for a page.

The other modules have the plots of each kind of result, in tables by their `kind`. Each of those functions takes the
axes, the result and its options. One that does not suit the result raises `UsageError` before it draws.
"""
