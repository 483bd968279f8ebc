"""One array-based tree, its rules, and learners that equal WEKA's without Java."""
