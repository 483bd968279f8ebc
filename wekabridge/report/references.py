"""The works that a method paragraph cites, by what they are cited for. A learner's is in its `Algorithm`."""

from wekabridge.algorithms.registry import algorithm_named

REFERENCES = {
    "WEKA": "Hall, M., Frank, E., Holmes, G., Pfahringer, B., Reutemann, P. and Witten, I. H. (2009). The WEKA data "
    "mining software: an update. SIGKDD Explorations, 11(1), 10-18.",
    "scikit-learn": "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine "
    "Learning Research, 12, 2825-2830.",
    # Selections
    "cfs": "Hall, M. A. (1999). Correlation-based Feature Selection for Machine Learning. PhD thesis, University of "
    "Waikato.",
    "consistency": "Liu, H. and Setiono, R. (1996). A probabilistic approach to feature selection: a filter solution. "
    "Thirteenth International Conference on Machine Learning, 319-327.",
    # Measures and tests
    "mcm": "Ramaswami, M. Validating predictive performance of classifier models for multiclass problem in "
    "educational data mining. International Journal of Computer Science Issues.",
    "t-test": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine Learning, 52(3), "
    "239-281.",
    "McNemar": "McNemar, Q. (1947). Note on the sampling error of the difference between correlated proportions or "
    "percentages. Psychometrika, 12(2), 153-157.",
    "Friedman": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of "
    "Machine Learning Research, 7, 1-30.",
}


class Citations:
    """Numbers the works in the order in which they are first cited."""

    def __init__(self) -> None:
        self.works: list[str] = []

    def __call__(self, subject: str | None) -> str:
        """Such as " [2]", or nothing if no work is listed for the subject."""
        algorithm = algorithm_named(subject or "")
        work = algorithm.reference if algorithm else REFERENCES.get(subject or "")
        if work is None:
            return ""
        if work not in self.works:
            self.works.append(work)
        return f" [{self.works.index(work) + 1}]"
