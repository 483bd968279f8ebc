"""Datasets, and the files that hold them. Nothing here starts Java."""
