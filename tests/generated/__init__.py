"""Generated cases: a drawn scheme on drawn data, answered by real WEKA and by everything that must equal it.

`plans.py` lists what must be covered and draws a case from a seed, with `schemes.py` and `tables.py`. `checks.py` sets
each of our answers beside those of `real_weka.py`, and `shrinking.py` makes a failed case small.
"""
