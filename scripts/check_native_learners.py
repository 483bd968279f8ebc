"""Compare the native learners with real WEKA on WEKA's folds: `check_native_learners.py CORPUS [NAME...]`.

A NAME is a key of `SCHEMES`, or a whole scheme in quotes. WEKA's predictions are kept in the temporary folder.
`--sets=iris,vote` names other data sets of the corpus.
"""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge.algorithms.registry import algorithm_with
from wekabridge.errors import UsageError

from support.corpus_sets import CLASSIFICATION_SETS, REGRESSION_SETS, data_sets, with_costs
from support.native import UNSUPERVISED, difference

SCHEMES = {
    # By learner, the option strings to try. COSTS stands for a matrix of the data set's size.
    "J48": [""],
    # Trees and ensembles
    "RandomTree": ["", "-K 2 -M 3 -V 0.01 -depth 4 -S 7"],
    "RandomForest": ["", "-I 10 -P 60 -K 2 -M 2 -depth 5 -S 7"],
    "REPTree": ["", "-P", "-M 1 -N 4 -V 0.01 -L 3 -S 7"],
    "DecisionStump": [""],
    "Bagging": ["", "-P 70 -S 7 -I 4 -W weka.classifiers.trees.J48"],
    "AdaBoostM1": ["", "-Q", "-P 90", "-W weka.classifiers.trees.J48", "-W weka.classifiers.trees.REPTree"],
    # Rules, Bayes and functions
    "Id3": [""],
    "ZeroR": [""],
    "OneR": ["", "-B 2"],
    "DecisionTable": ["", "-E mae"],
    "NaiveBayes": ["", "-K", "-D"],
    "BayesNet": [""],
    "IBk": ["", "-K 5 -I", "-K 6 -X"],
    "LinearRegression": ["", "-S 1 -C", "-S 2"],
    "MultilayerPerceptron": ["-N 10"],
    # Around other learners
    "FilteredClassifier": [
        "",
        f'-F "weka.filters.MultiFilter -F {UNSUPERVISED}.ReplaceMissingValues -F {UNSUPERVISED}.Discretize" -W Id3',
        f"-F {UNSUPERVISED}.Standardize -S 4 -W RandomTree",
        "-F weka.filters.supervised.attribute.NominalToBinary -W REPTree",
    ],
    "CostSensitiveClassifier": [
        '-cost-matrix "COSTS" -W J48',
        '-cost-matrix "COSTS" -S 3 -W SimpleCart',
        '-M -cost-matrix "COSTS" -W J48 -- -A',
        '-cost-matrix "COSTS" -W FilteredClassifier',
    ],
    "AttributeSelectedClassifier": [
        "",
        '-E "weka.attributeSelection.CfsSubsetEval -L" -S "weka.attributeSelection.BestFirst -N 2" -W RandomTree',
        '-E weka.attributeSelection.InfoGainAttributeEval -S "weka.attributeSelection.Ranker -T 0.05"',
        '-E weka.attributeSelection.GainRatioAttributeEval -S "weka.attributeSelection.Ranker -T 0.2 -N 5"',
    ],
}
CACHE = Path(tempfile.gettempdir()) / "wekabridge-check-native learners"


def check(corpus: Path, scheme: str, names: list[str]) -> int:
    """Print each difference and the count of equal data sets. Return how many differ."""
    tasks = algorithm_with("fit", scheme.split()[0]).tasks
    names = names or CLASSIFICATION_SETS * ("classification" in tasks) + REGRESSION_SETS * ("regression" in tasks)
    failures = compared = 0
    for path in data_sets(corpus, names):
        # Each learner has its own folders, so that several checks can run at once.
        try:
            found = difference(path, with_costs(scheme, path), CACHE / scheme.split()[0] / path.stem)
        except UsageError as error:
            if f"weka:{scheme.split()[0]}" in str(error) and "predicts only labels" in str(error):
                continue  # a part inside it takes no numeric class
            raise
        compared += 1
        if found:
            failures += 1
            print(f"  {path.stem}: {found}", flush=True)
    print(f"{scheme}: {compared - failures} of {compared} equal.", flush=True)
    return failures


def main(corpus: Path, arguments: list[str]) -> int:
    sets = [name for word in arguments if word.startswith("--sets=") for name in word[len("--sets=") :].split(",")]
    names = [word for word in arguments if not word.startswith("--sets=")] or SCHEMES
    schemes = [f"{name} {options}".strip() for name in names for options in SCHEMES.get(name, [""])]
    return bool(sum(check(corpus, scheme, sets) for scheme in schemes))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
