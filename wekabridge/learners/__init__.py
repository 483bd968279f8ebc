"""The kinds of `Learner`, their lookup by name, attribute selection, and the models that stay in Java."""
