"""Every word that the reader of published tables knows.

The patterns are matched as whole words in `folded` text, and a space in them is optional. Words of other languages
are few on purpose: the claims file is the way in for the rest.
"""

import re
import unicodedata
from functools import cache

_CLASSES = {
    "bayes": "NaiveBayes NaiveBayesMultinomial NaiveBayesUpdateable NaiveBayesSimple BayesNet AODE",
    "functions": "Logistic SimpleLogistic SMO SMOreg MultilayerPerceptron LinearRegression SimpleLinearRegression SGD "
    "VotedPerceptron GaussianProcesses RBFNetwork LibSVM LibLINEAR",
    "lazy": "IBk IB1 KStar LWL",
    "meta": "AdaBoostM1 Bagging LogitBoost RandomCommittee RandomSubSpace RotationForest MultiBoostAB "
    "ClassificationViaRegression AdditiveRegression MultiClassClassifier",
    "rules": "ZeroR OneR JRip PART DecisionTable M5Rules Ridor NNge ConjunctiveRule",
    "trees": "J48 RandomForest RandomTree REPTree DecisionStump SimpleCart Id3 LMT M5P NBTree HoeffdingTree ADTree "
    "BFTree LADTree J48graft",
}
PACKAGE_OF = {name: package for package, names in _CLASSES.items() for name in names.split()}
"""WEKA's own names for learners."""

PAPER_NAMES: dict[str, tuple[str, ...]] = {
    r"c 4[.,]?5|j 48": ("J48",),
    r"cart": ("SimpleCart",),
    r"reduced error pruning trees?": ("REPTree",),
    r"decision trees?|dt": ("J48", "REPTree", "SimpleCart", "DecisionTable"),
    r"svm|support vector machines?": ("SMO", "LibSVM", "SMOreg"),
    r"svr|support vector regression": ("SMOreg",),
    r"k nn|(?:k )?nearest neighbou?rs?": ("IBk", "IBk -K 3", "IBk -K 5"),
    r"mlp|ann|multi layer perceptron|(?:artificial )?neural net(?:work)?s?": ("MultilayerPerceptron",),
    r"nn": ("MultilayerPerceptron", "IBk"),
    r"nb|naive bayes(?:ian)?": ("NaiveBayes",),
    r"bn|bayes(?:ian)? networks?": ("BayesNet",),
    r"bayes": ("NaiveBayes", "BayesNet"),
    r"ripper": ("JRip",),
    r"1 r|one rule": ("OneR",),
    r"0 r|zero rule|majority class": ("ZeroR",),
    r"rf|random forests": ("RandomForest",),
    r"logistic regression|log reg": ("Logistic", "SimpleLogistic"),
    r"lr": ("Logistic", "SimpleLogistic", "LinearRegression"),
    r"ada boost(?:[ .]?m1)?|boosting|boosted": ("AdaBoostM1",),
    r"bagged": ("Bagging",),
    r"k\*": ("KStar",),
    r"m5'?": ("M5P",),
}
"""What papers call them, with the likeliest scheme first."""

NEIGHBOURS = r"(\d{1,4}) (?:nn|nearest neighbou?rs?)|ib(?:k|(?!1\b))(\d{1,4})"
COUNT_FLAGS = {"IBk": "-K"} | dict.fromkeys(("RandomForest", "AdaBoostM1", "Bagging", "LogitBoost"), "-I")
"""The option that a count in a learner's label sets."""
COUNT = r"(?:(?:k|n|i|(?:num )?(?:trees|iterations)) [=:]? )?(\d{1,5})(?: (?:trees|iterations|rounds|neighbou?rs))?"
OPTION_WORDS = {
    ("J48", r"un pruned"): "-U",
    ("J48", r"reduced error prun(?:ing|ed)"): "-R",
    ("J48", r"pruned"): "",
    ("SMO", r"rbf"): "-K weka.classifiers.functions.supportVector.RBFKernel",
    ("SMO", r"linear"): "",
    ("NaiveBayes", r"kernel(?: estimator)?"): "-K",
}
FILLERS = (
    r"weka|classifiers?|algorithm|default|baseline|model|with|and|of|the|on|using|kernel|"
    r"trees?|rules|lazy|functions|meta|rate|scores?|values?|statistics?|mean|average|avg|weighted|overall|"
    r"percent(?:age)?|instances|number|in|for|by|class|de|tasa|taxa|taux|mode|results?"
)
"""Words that add nothing to a label."""

MEASURE_NAMES = {
    "rrse": r"root relative squared? error|rrse",
    "rae": r"relative absolute error|rae",
    "rmse": r"root mean squared? error|rmse",
    "mae": r"mean absolute error|mae",
    "incorrect": r"(?<!percent\s)incorrect(?:ly)?(?: classified)?|mis classified|wrong|errors",
    "correct": r"(?<!percent\s)correct(?:ly)?(?: classified)?",
    "error": r"percent incorrect|(?:(?:mis)?classification )?error(?! (?:prun|correcting|back prop))|"
    r"misclassification|erreur|erro",
    "accuracy": r"percent correct|(?:classification )?accuracy|acc|success|"
    r"acuracia|akurasi|exactitude?|fiabilite",
    "kappa": r"(?:cohen'?s )?kappa",
    "mcc": r"mcc|matthews(?: correlation)?(?: coefficient)?",
    "correlation": r"correlation(?! based)(?: coefficient)?",
    "sensitivity": r"(?:ir )?recall|sensitivity|tp rate|tpr|true positive rate",
    "specificity": r"specificity|tn rate|tnr|true negative rate",
    "false_positive_rate": r"fp rate|fpr|false positive rate",
    "precision": r"(?:ir )?precision|precisao|ppv",
    "f_measure": r"f1? (?:measure|score)|f1",
    "prc_area": r"prc(?: area)?|area under prc|auprc",
    "auc": r"roc auc|auc roc|auc|auroc|area under (?:the )?(?:roc(?: curve)?|curve)|roc(?: area)?",
}
"""An earlier one is tried first. Correct and incorrect are shares or counts, as their figures show."""
NOT_CLAIMS = (
    r"times?|seconds?|secs?|ms|(?<=\()s(?=\))|rank|size|leaves|std(?: dev)?|sd|deviation|variance|"
    r"mse|(?<!root\s)mean squared? error|"
    r"standard error|balanced accuracy|macro|micro|p value|difference|gain|improvement"
)
"""Figures that no re-run is compared with."""
SUMMARIES = r"(?:weighted |sample )?(?:average|avg|mean)|median|total|overall|best|max|min|wins?|losses|ties"

HEADINGS = {
    "learner": r"algorithms?|classifiers?|learners?|methods?|models?|schemes?|techniques?|algoritm[oa]s?",
    "data": r"data sets?|data|databases?|relation|domains?|dat?d?os",
    "measure": r"measures?|metrics?",
    "class": r"class(?:es)?",
    "options": r"options?|parameters?|settings?|k",
    "protocol": r"folds?|(?:random )?(?:number )?seeds?|(?:percentage )?split|repeats|results|test (?:mode|options?)",
    "nothing": r"no|nr|id|s no|sr no|(?:no of )?(?:instances|attributes|features|rows)",
}
"""What the label over a column of labels says that they are."""

SAMPLING = r"smote|resampl\w+"
CONDITIONS = (
    rf"selection|selected|cfs|pca|{SAMPLING}|normali[sz]\w+|standardi[sz]\w+|discreti[sz]\w+|filter\w*|"
    r"imput\w+|pre process\w+|before|after|without|raw|original|all (?:features|attributes)"
)
"""Words for what was done to the data."""

_CROSS_VALIDATION = r"cross validat\w+|cv|valida\w+ cruzada|validation croisee"
PROTOCOLS = (
    ("folds", rf"(?P<repeats>\d+) (?:x|\u00d7|times|runs of) (?P<folds>\d+)(?: folds?)?(?: (?:{_CROSS_VALIDATION}))?"),
    ("folds", rf"(?:k = )?(?P<folds>\d+|five|ten) (?:folds?(?: (?:{_CROSS_VALIDATION}))?|{_CROSS_VALIDATION})"),
    ("folds", rf"(?:{_CROSS_VALIDATION}|folds?(?= [=:]))\W{{0,3}}(?:(?:with|de|k|folds?)\W{{0,3}})?(?P<folds>\d+)"),
    ("folds", rf"(?:k fold )?(?:{_CROSS_VALIDATION})|k fold"),
    ("split", r"(?P<percent>\d\d(?:\.\d+)?) % (?:percentage )?(?:split|train(?:ing)?)"),
    ("split", r"(?:percentage )?split\W{0,3}(?P<percent>\d\d(?:\.\d+)?)(?: %)?(?: [/:-] \d\d(?: %)?)?"),
    ("split", r"(?P<percent>[5-9]\d)(?: %)? [/:] (?P<rest>\d\d)(?: %)?(?: split)?"),
    ("split", r"hold out\W{0,3}(?P<held>[1-4]\d) %"),
    ("split", r"hold out\W{0,3}(?P<percent>[5-9]\d) %"),
    ("split", r"(?:percentage )?split|hold out"),
    ("train", r"(?:use |full )?train(?:ing)?(?: set| data)?|resubstitution"),
    ("test", r"(?:supplied )?test(?:ing)?(?: set| data)?"),
    (None, r"(?:(?:random )?(?:number )?seeds?|semilla|semente)\W{0,3}(?P<seed>\d+)"),
    (None, r"repeats = (?P<repeats>\d+)"),
    (None, r"(?P<repeats>\d+) (?:repeats|repetitions|runs)"),
    (None, r"results = \((?P<results>\d+)\)"),
)
"""The mode that each phrase states. Its groups are fields of `Origin`, but `rest` and `held` are test shares."""
NUMBER_WORDS = {"five": "5", "ten": "10"}


def folded(text: str) -> str:
    """Return the text in lower case, without accents, and with spaces for underscores."""
    letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join("".join(letters).lower().replace("_", " ").split())


@cache
def words(pattern: str) -> re.Pattern[str]:
    """Compile a pattern of this file. A space in it also stands for a hyphen, or for nothing."""
    spaced = pattern.replace("[ .]", r"[\s.]").replace(" ", r"[\s\u2013-]?")
    return re.compile(rf"(?<![^\W_])(?:{spaced})(?![^\W_])")


def without_fillers(text: str) -> str:
    """Return the words of a folded text that say something."""
    return " ".join(re.findall(r"[^\W_]+(?:[-.'][^\W_]+)*|[<>]=?", words(FILLERS).sub(" ", text)))
