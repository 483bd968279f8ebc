"""What the scikit-learn equivalents are made of.

`description` says what an equivalent is, as plain data. Where no class of scikit-learn acts as WEKA does, one of the
classes here is used. `source` copies those into ports, so their modules import nothing of wekabridge but each other.
"""
