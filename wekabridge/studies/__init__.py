"""Whole studies: data sets by selections by learners by repeats."""
