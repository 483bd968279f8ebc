"""Each command as a whole process, beside the command that a user would otherwise run."""

import sys
from collections.abc import Callable
from functools import partial

from benchmarks import WEKABRIDGE
from experimenter import save_experiment
from weka_command import weka_command

from doors import Door
from doors.inputs import BAYES, FOREST, J48, LISTING, Inputs
from doors.measuring import Work

WEKA = "WEKA's command line"
_PLAIN_PORT = """
import sys, pandas
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier
X = pandas.read_csv(sys.argv[1], na_values="?")
y = X.pop("class")
cross_val_predict(DecisionTreeClassifier(), pandas.get_dummies(X), y, cv=KFold(10))
"""


def _ours(*words: object) -> Work:
    return (*WEKABRIDGE, *words)


def _weka(*words: object) -> Work:
    return tuple(weka_command(*words))


def _python(code: str, *words: object) -> Work:
    return (sys.executable, "-c", code, *words)


def _compare(learner: str) -> Callable[[Inputs], Work]:
    return lambda given: _ours("compare", given.arff, "-m", learner)


def _folds_of_j48(given: Inputs) -> Work:
    return given.validation(J48, "-o")


def _plain_port(given: Inputs) -> Work:
    return _python(_PLAIN_PORT, given.table(".csv"))


def _study(given: Inputs) -> Work:
    text = 'data = ["data.arff"]\nlearners = ["weka:NaiveBayes", "weka:OneR"]\n[resampling]\nrepeats = 2\n'
    return _ours("study", given.text_file(f"{given.arff.stem}.toml", text), "--out", given.new())


def _experimenter(given: Inputs) -> Work:
    return _weka(*save_experiment(given.new(".xml"), ["NaiveBayes", "OneR"], [given.arff], runs=2))


def _predict(scheme: str, *options: str) -> Callable[[Inputs], Work]:
    return lambda given: _ours("predict", given.model(scheme), given.arff, "--out", given.new(".csv"), *options)


def _weka_predicts(scheme: str, given: Inputs) -> Work:
    return _weka(scheme, "-l", given.model(scheme), "-T", given.arff, "-p", 0)


def _convert_data(ending: str, method: str) -> Door:
    code = f"import sys, pandas; pandas.read_csv(sys.argv[1]).{method}(sys.argv[2], index=False)"
    return Door(
        f"convert CSV to {ending}",
        lambda given: _ours("convert", given.table(".csv"), given.new(ending)),
        "pandas",
        lambda given: _python(code, given.table(".csv"), given.new(ending)),
    )


def _convert_model(ending: str) -> Door:
    return Door(
        f"convert a forest to {ending}",
        lambda given: _ours("convert", given.model(FOREST), given.new(ending)),
        "WEKA prints the model",
        lambda given: _weka(FOREST, "-l", given.model(FOREST), "-T", given.arff),
    )


DOORS = [
    Door("compare weka:J48", _compare("weka:J48"), WEKA, _folds_of_j48),
    Door("compare native:J48", _compare("native:J48"), WEKA, _folds_of_j48),
    Door(
        "compare sklearn:SimpleCart",
        _compare("sklearn:SimpleCart"),
        "scikit-learn's unpruned tree",
        _plain_port,
        is_slow=True,
    ),
    Door("compare weka:NaiveBayes", _compare("weka:NaiveBayes"), WEKA, Inputs.validation, ("wide", "classes")),
    Door(
        "compare weka:NaiveBayesMultinomial",
        _compare("weka:NaiveBayesMultinomial"),
        WEKA,
        lambda given: given.validation(f"{BAYES}Multinomial"),
        ("sparse",),
    ),
    Door("study", _study, "The Experimenter", _experimenter),
    Door(
        "read a listing",
        lambda given: _ours("read", given.listing),
        "WEKA makes it again",
        lambda given: given.validation(BAYES, *LISTING),
        ("dense", "classes"),
    ),
    Door(
        "replicate a buffer",
        lambda given: _ours("replicate", given.buffer, "--data", given.arff, "--scheme", BAYES),
        WEKA,
        Inputs.validation,
    ),
    Door(
        "replicate a table",
        lambda given: _ours("replicate", given.published, "--data", given.arff),
        WEKA,
        Inputs.validation,
    ),
    Door("replicate a folder", lambda given: _ours("replicate", given.script.parent), WEKA, Inputs.validation),
    Door("replicate a script", lambda given: _ours("replicate", given.script), WEKA, Inputs.validation),
    Door(
        "crosscheck NaiveBayes",
        lambda given: _ours("crosscheck", given.arff, "weka:NaiveBayes", "sklearn:NaiveBayes", "--min-agreement", 0),
        WEKA,
        Inputs.validation,
    ),
    Door(
        "port NaiveBayes",
        lambda given: _ours("port", given.arff, "weka:NaiveBayes", "--out", given.new(".py")),
        WEKA,
        Inputs.validation,
    ),
    Door(
        "train weka:J48",
        lambda given: _ours("train", given.arff, "-m", "weka:J48", "--out", given.new(".model")),
        WEKA,
        lambda given: given.training(J48),
    ),
    Door("predict with a forest", _predict(FOREST), WEKA, partial(_weka_predicts, FOREST), ("dense", "classes")),
    Door("predict --engine java", _predict(FOREST, "--engine", "java"), WEKA, partial(_weka_predicts, FOREST)),
    Door(
        "convert ARFF to .csv",
        lambda given: _ours("convert", given.arff, given.new(".csv")),
        WEKA,
        lambda given: _weka("weka.core.converters.CSVSaver", "-i", given.arff, "-o", given.new(".csv")),
    ),
    Door(
        "convert CSV to .arff",
        lambda given: _ours("convert", given.table(".csv"), given.new(".arff")),
        WEKA,
        lambda given: _weka("weka.core.converters.CSVLoader", given.table(".csv"), "-B", given.size),
    ),
    _convert_data(".parquet", "to_parquet"),
    _convert_data(".xlsx", "to_excel")._replace(is_slow=True),
    *map(_convert_model, (".json", ".onnx", ".py", ".sql")),
    Door("rules of J48", lambda given: _ours("rules", given.arff, "-m", "weka:J48"), WEKA, _folds_of_j48),
    Door("learners", lambda _: _ours("learners"), "WEKA's help", lambda _: _weka(J48, "-h"), ()),
    Door("doctor", lambda _: _ours("doctor"), "WEKA's SystemInfo", lambda _: _weka("weka.core.SystemInfo"), ()),
]
