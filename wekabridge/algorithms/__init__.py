"""One module for each WEKA class, with all that wekabridge knows of it. `registry.py` lists them."""
