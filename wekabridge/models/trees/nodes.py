"""How a tree is laid out in arrays. The root is node 0, and a node's children stand side by side, after it."""

import numpy as np

EPSILON = 1e-6
"""WEKA's tolerance in most comparisons of weights and gains."""

EACH, AT_MOST, BELOW, EQUALS, AMONG = range(5)
"""The tests: a branch for each label; or two, the first for value <= t, value < t, label t, or a set of labels."""

MISSING_BRANCH = 2
"""A test with two branches may have a third child, as in DecisionStump, which no known value reaches.

A row that lacks the tested value always goes to every child whose share is not 0, and gets the sum of share times
answer. That third child has share 1 and the other two have 0, so it needs no rule of its own."""

NODE = np.dtype(
    [
        ("attribute", np.int32),
        ("test", np.int32),
        ("first", np.int32),
        ("branches", np.int32),  # 0 in a leaf
        ("threshold", np.float64),
        ("table", np.int64),  # where its labels start in `Tree.sets`, or its place in `Tree.leaf_models`
        ("share", np.float64),  # of a row that lacks the value that its parent tests
        ("total", np.float64),  # the weight of its training rows
    ]
)

# In `Tree.sets`, a set of labels is one number for each label: its place in the set from 1, or 0.
# A label that SimpleCart matches by accident has 0.5: it takes the first branch, but is not printed.
