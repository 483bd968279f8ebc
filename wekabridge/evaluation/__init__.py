"""Splits, predictions, measures and significance tests: NumPy in, NumPy out."""
