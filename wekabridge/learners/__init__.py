"""Real WEKA, the scikit-learn equivalents, and the lookup of learners by name."""
