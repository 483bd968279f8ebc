"""Jars, the worker process, and the only code that touches Java."""
