"""The works that a method paragraph cites, by what they are cited for: a WEKA class, a selection, a test or a tool."""

REFERENCES = {
    "WEKA": "Hall, M., Frank, E., Holmes, G., Pfahringer, B., Reutemann, P. and Witten, I. H. (2009). The WEKA data "
    "mining software: an update. SIGKDD Explorations, 11(1), 10-18.",
    "scikit-learn": "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine "
    "Learning Research, 12, 2825-2830.",
    # Learners
    "J48": "Quinlan, J. R. (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.",
    "Id3": "Quinlan, J. R. (1986). Induction of decision trees. Machine Learning, 1(1), 81-106.",
    "NBTree": "Kohavi, R. (1996). Scaling up the accuracy of naive-Bayes classifiers: a decision-tree hybrid. Second "
    "International Conference on Knowledge Discovery and Data Mining, 202-207.",
    "SimpleCart": "Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984). Classification and Regression "
    "Trees. Wadsworth.",
    "RandomForest": "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5-32.",
    "M5P": "Quinlan, J. R. (1992). Learning with continuous classes. Fifth Australian Joint Conference on Artificial "
    "Intelligence, 343-348.",
    "NaiveBayes": "John, G. H. and Langley, P. (1995). Estimating continuous distributions in Bayesian classifiers. "
    "Eleventh Conference on Uncertainty in Artificial Intelligence, 338-345.",
    "DecisionTable": "Kohavi, R. (1995). The power of decision tables. Eighth European Conference on Machine "
    "Learning, 174-189.",
    "JRip": "Cohen, W. W. (1995). Fast effective rule induction. Twelfth International Conference on Machine "
    "Learning, 115-123.",
    "PART": "Frank, E. and Witten, I. H. (1998). Generating accurate rule sets without global optimization. Fifteenth "
    "International Conference on Machine Learning, 144-151.",
    "IBk": "Aha, D. W., Kibler, D. and Albert, M. K. (1991). Instance-based learning algorithms. Machine Learning, "
    "6(1), 37-66.",
    "Logistic": "le Cessie, S. and van Houwelingen, J. C. (1992). Ridge estimators in logistic regression. Applied "
    "Statistics, 41(1), 191-201.",
    "SMO": "Platt, J. (1998). Fast training of support vector machines using sequential minimal optimization. In "
    "Advances in Kernel Methods: Support Vector Learning. MIT Press.",
    "AdaBoostM1": "Freund, Y. and Schapire, R. E. (1996). Experiments with a new boosting algorithm. Thirteenth "
    "International Conference on Machine Learning, 148-156.",
    "Bagging": "Breiman, L. (1996). Bagging predictors. Machine Learning, 24(2), 123-140.",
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
        work = REFERENCES.get(subject or "")
        if work is None:
            return ""
        if work not in self.works:
            self.works.append(work)
        return f" [{self.works.index(work) + 1}]"
