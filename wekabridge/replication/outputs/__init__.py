"""Saved outputs: the recipes that may have made a run, and how its text stands beside a re-run."""
