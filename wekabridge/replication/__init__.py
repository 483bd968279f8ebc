"""`replicate`: re-running a saved output, and judging whether it holds."""
