"""The plots of each kind of result, in tables by their `kind`.

Each function takes the axes, the result and its own options. One that does not suit the result raises `UsageError`
before it draws.
"""
