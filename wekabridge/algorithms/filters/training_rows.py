"""The filters that act on the training rows alone. A row to predict passes them unchanged."""

from dataclasses import replace

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import PipelineStep, Preparation, Setting, bundled
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError

_SEED = Option("-S", "random_seed", 1)


def _passing(name: str, summary: str) -> Filter:
    return Filter(f"weka.filters.{name}", summary, read=lambda saved, before, after: [])


def _sampling(name: str, sampler: str, header: Header, *settings: Setting, like: str = "") -> Preparation:
    if header.task != "classification":
        raise LearnerError(f"{name} needs a nominal class. Use another filter.")
    step = PipelineStep(
        "resampling", bundled(f"samplers.{sampler}"), f"{name}, on the training rows alone", settings, like=like
    )
    return Preparation((step,), header, (steps.OTHER_RANDOM_NUMBERS,), is_random=True)


def smote_equivalent(settings: Settings, header: Header) -> Preparation:
    position = settings["class_value"]
    require(0 <= position <= len(header.labels), "SMOTE's -C takes the number of a class, or 0 for the rarest")
    chosen = (
        Setting("percentage", settings["percentage"], f"-P {settings['percentage']:g}"),
        Setting("label", header.labels[position - 1] if position else None, f"-C {position}"),
        Setting("k_neighbors", settings["nearest_neighbors"], f"-K {settings['nearest_neighbors']}"),
        steps.seed_setting(settings["random_seed"]),
    )
    found = _sampling("SMOTE", "Smote", header, *chosen, like="imblearn.over_sampling.SMOTE")
    method = "imbalanced-learn's SMOTE takes no missing values, and measures distances on unscaled numbers."
    return replace(found, differences=(*found.differences, method))


def resample_equivalent(settings: Settings, header: Header) -> Preparation:
    chosen = (
        Setting("percentage", settings["sample_size_percent"], f"-Z {settings['sample_size_percent']:g}"),
        Setting("bias", settings["bias_to_uniform_class"], f"-B {settings['bias_to_uniform_class']:g}"),
        Setting("replace", not settings["no_replacement"], "-no-replacement turns this off"),
        steps.seed_setting(settings["random_seed"]),
    )
    return _sampling("Resample", "ClassSample", header, *chosen)


def spread_equivalent(settings: Settings, header: Header) -> Preparation:
    chosen = (
        Setting("spread", settings["distribution_spread"], f"-M {settings['distribution_spread']:g}"),
        Setting("most", settings["max_count"], f"-X {settings['max_count']:g}"),
        steps.seed_setting(settings["random_seed"]),
    )
    return _sampling("SpreadSubsample", "LimitedSpread", header, *chosen)


ALL_FILTER = replace(
    _passing("AllFilter", "Passes every row"),
    fit=lambda data: [],
    equivalent=lambda settings, header: Preparation((), header),
)
CLASS_BALANCER = _passing("supervised.instance.ClassBalancer", "Gives each class the same weight")
RANDOMIZE = _passing("unsupervised.instance.Randomize", "Shuffles the rows")
REMOVE_DUPLICATES = _passing("unsupervised.instance.RemoveDuplicates", "Drops repeated rows")
REMOVE_MISCLASSIFIED = _passing("unsupervised.instance.RemoveMisclassified", "Drops the rows that a learner gets wrong")
REMOVE_PERCENTAGE = _passing("unsupervised.instance.RemovePercentage", "Drops a share of the rows")
RESAMPLE = _passing("unsupervised.instance.Resample", "Draws a sample")
RESAMPLE_BY_CLASS = replace(
    _passing("supervised.instance.Resample", "Draws a sample, class by class"),
    options=(
        Option("-B", "bias_to_uniform_class", 0.0),
        Option("-Z", "sample_size_percent", 100.0),
        Option("-no-replacement", "no_replacement", False),
        _SEED,
    ),
    equivalent=resample_equivalent,
)
SMOTE = replace(
    _passing("supervised.instance.SMOTE", "Makes up rows of a rare class"),
    options=(
        Option("-C", "class_value", 0),
        Option("-K", "nearest_neighbors", 5),
        Option("-P", "percentage", 100.0),
        _SEED,
    ),
    equivalent=smote_equivalent,
)
SPREAD_SUBSAMPLE = replace(
    _passing("supervised.instance.SpreadSubsample", "Limits the ratio between the classes"),
    options=(Option("-M", "distribution_spread", 0.0), Option("-X", "max_count", 0.0), _SEED),
    equivalent=spread_equivalent,
)
