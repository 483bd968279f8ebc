"""The schemes whose saved models are checked, by family and by the kind of data that they get."""

_PLAIN, _SUPERVISED = "weka.filters.unsupervised.attribute", "weka.filters.supervised.attribute"
_ALL_NUMBERS = f"weka.filters.MultiFilter -F {_PLAIN}.ReplaceMissingValues -F {_PLAIN}.NominalToBinary"
"""For the learners that take neither labels nor missing values."""


def _behind(step: str, learner: str = "J48") -> str:
    quoted = step.replace('"', '\\"')
    return f'FilteredClassifier -F "{quoted}" -W {learner}'


TREES = {
    "classes": [
        *("J48", "J48 -B -A", "J48 -U", "J48 -R", "SimpleCart", "NBTree", "RandomTree", "RandomTree -U -N 3"),
        *("REPTree", "REPTree -P", "DecisionStump", "LMT -I 3 -M 10", "LMT -I 2 -R"),
    ],
    "numbers": [
        *("RandomTree", "RandomTree -U -N 3", "REPTree", "REPTree -P", "DecisionStump"),
        *("M5P", "M5P -R", "M5P -N", "M5P -U"),
    ],
}

RULES = {
    "classes": ["ZeroR", "OneR", "JRip", "PART", "PART -B", "PART -R", "DecisionTable"],
    "numbers": ["ZeroR", "DecisionTable"],
}

BAYES = {
    "classes": [
        *("NaiveBayes", "NaiveBayes -K", "NaiveBayes -D", "NaiveBayesUpdateable"),
        "BayesNet",
        "BayesNet -Q weka.classifiers.bayes.net.search.local.TAN",
        "BayesNet -Q weka.classifiers.bayes.net.search.local.K2 -- -P 2 -N",
    ],
}

_KERNELS = [
    f'-K "weka.classifiers.functions.supportVector.{kernel}"'
    for kernel in ("PolyKernel -E 2 -L", "NormalizedPolyKernel -E 2", "RBFKernel -G 0.1")
]

FUNCTIONS = {
    "classes": [
        *("Logistic -M 20", "SimpleLogistic -I 10", "SGD -E 20", "SGD -F 1 -E 20"),
        *("MultilayerPerceptron -N 5 -H 4", "MultilayerPerceptron -N 5 -H 3,2 -I -B"),
        *("SMO", "SMO -M -N 1", *(f"SMO {kernel}" for kernel in _KERNELS)),
        *("IBk", "IBk -K 3 -I", "IBk -K 6 -X -F -W 80"),
    ],
    "numbers": [
        *("LinearRegression", "SimpleLinearRegression", "SGD -F 2 -E 20"),
        *("MultilayerPerceptron -N 5 -H 4", "MultilayerPerceptron -N 5 -H 0 -C"),
        *("SMOreg", "SMOreg -N 1", *(f"SMOreg {kernel}" for kernel in _KERNELS)),
        *("IBk -K 2", "IBk -K 6 -X -E -I"),
    ],
}

META = {
    "classes": [
        "RandomForest -I 5",
        "Bagging -I 3 -W J48",
        "AdaBoostM1",
        "AdaBoostM1 -I 4 -W J48",
        "LogitBoost -I 4",
        "LogitBoost -I 3 -H 0.5",
        *(f"Vote -B .J48 -B .RandomTree -B .NaiveBayes -R {rule}" for rule in ("AVG", "PROD", "MIN", "MAX")),
        "AttributeSelectedClassifier",
        'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W J48',
        'CostSensitiveClassifier -M -cost-matrix "[0 1; 5 0]" -W J48',
        "InputMappedClassifier -M -W J48",
    ],
    "numbers": [
        "RandomForest -I 5",
        "Bagging -I 3",
        *(f"Vote -B .REPTree -B .ZeroR -B .DecisionStump -B .RandomTree -R {r}" for r in ("AVG", "MIN", "MAX", "MED")),
        "AttributeSelectedClassifier -W REPTree",
    ],
}

FILTERS = {
    "classes": [
        *(_behind(f"{_PLAIN}.{step}") for step in ("Remove -R 1,3", "ReplaceMissingValues", "RemoveUseless")),
        *(_behind(f"{_PLAIN}.{step}") for step in ("Normalize -S 2 -T -1", "Standardize", "NumericToNominal")),
        *(_behind(f"{_PLAIN}.{step}") for step in ("Discretize -B 4 -F", "Discretize -B 3 -D -R 1-5")),
        *(_behind(f"{_PLAIN}.{step}") for step in ("NominalToBinary", "NominalToBinary -A -N -R 1-5")),
        *(_behind(f"{_SUPERVISED}.{step}") for step in ("Discretize", "Discretize -D", "NominalToBinary")),
        _behind(f"{_SUPERVISED}.AttributeSelection"),
        _behind(f"weka.filters.MultiFilter -F {_PLAIN}.ReplaceMissingValues -F {_SUPERVISED}.Discretize", "Id3"),
        _behind("weka.filters.supervised.instance.Resample -B 1"),
        _behind("weka.filters.supervised.instance.SMOTE"),
        _behind(_ALL_NUMBERS + f" -F {_PLAIN}.Normalize", "NaiveBayesMultinomial"),
    ],
    "numbers": [_behind(f"{_SUPERVISED}.NominalToBinary", "REPTree"), _behind(_ALL_NUMBERS, "SimpleLinearRegression")],
    "texts": [
        _behind(f"{_PLAIN}.StringToWordVector -W 100 {options}", learner)
        for learner in ("RandomTree", "NaiveBayesMultinomial")
        for options in (
            "",
            "-C -L -T -I -N 1",
            "-C -I -P w_ -tokenizer weka.core.tokenizers.AlphabeticTokenizer",
            "-C -N 2 -tokenizer weka.core.tokenizers.NGramTokenizer",
        )
    ],
}

SCHEMES = {"trees": TREES, "rules": RULES, "bayes": BAYES, "functions": FUNCTIONS, "meta": META, "filters": FILTERS}
