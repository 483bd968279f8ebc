"""The steps and settings that many equivalents share."""

import math
from typing import NoReturn

from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.data.header import Attribute, Header
from wekabridge.errors import UsageError

IMPUTATION = PipelineStep("imputation", bundled("columns.ModesAndMeans"), "ReplaceMissingValues")
INDICATORS = PipelineStep("indicators", bundled("columns.LabelIndicators"), "NominalToBinary")
ORDERED_INDICATORS = PipelineStep(
    "indicators", bundled("regression.OrderedIndicators"), "The supervised NominalToBinary"
)
ENTROPY_BINS = PipelineStep("discretisation", bundled("bins.EntropyBins"), "The supervised Discretize")
NORMALIZE = PipelineStep("scaling", "sklearn.preprocessing.MinMaxScaler", "Normalize: each number from 0 to 1")
STANDARDIZE = PipelineStep("scaling", "sklearn.preprocessing.StandardScaler", "Standardize: mean 0 and deviation 1")
TREE_INDICATORS = PipelineStep(
    "indicators", bundled("encoding.Indicators"), "WEKA's trees take labels as they are; scikit-learn's need indicators"
)

ONE_LABEL_A_SPLIT = "A split tests one label, where WEKA's tests them all. This matters most where labels are many."
ONE_BRANCH = "A row with a missing value goes down one branch, where WEKA sends a share down each."
TIED_CLASSES = "A tie between classes goes to the first by alphabet, and in WEKA to the first declared."
OTHER_BINS = "Numbers are cut into other bins."
OTHER_RANDOM_NUMBERS = "scikit-learn draws other random numbers than Java, whatever the seed."


def reading_step(header: Header, keep_sparse: bool) -> PipelineStep:
    """Return the first step of every whole equivalent."""
    labels = {attribute.name: list(attribute.labels) for attribute in header.predictors if attribute.kind == "nominal"}
    settings = [Setting("labels", labels, "the @attribute lines")]
    if keep_sparse:
        settings.append(Setting("keep_sparse", True, "sparse rows stay sparse"))
    return PipelineStep("reading", bundled("columns.Declared"), "The data's header", tuple(settings))


def with_attributes_replaced(header: Header, changes: dict[str, list[Attribute]]) -> Header:
    """Return the header with each named attribute replaced by others, or by none."""
    attributes = tuple(new for old in header.attributes for new in changes.get(old.name, [old]))
    return Header(header.relation, attributes, attributes.index(header.target))


def for_task(header: Header, path: str) -> str:
    """Return the path of a classifier or a regressor, from the start that they share."""
    return path + ("Classifier" if header.task == "classification" else "Regressor")


def seed_setting(seed: int, flag: str = "-S") -> Setting:
    return Setting("random_state", seed % 2**32, f"{flag} {seed}, though the random numbers are not Java's")


def criterion(header: Header) -> Setting:
    if header.task == "classification":
        return Setting("criterion", "entropy", "splits by information gain")
    return Setting("criterion", "squared_error", "splits by variance")


def random_tree_settings(header: Header, num_features: int, min_num: float, max_depth: int) -> tuple[Setting, ...]:
    """Return the settings that RandomTree and RandomForest share."""
    count = max(len(header.predictors), 1)
    tried = min(num_features if num_features > 0 else int(math.log2(count)) + 1, count)
    # Indicators make more columns than attributes, so it is a share. The half keeps it from being rounded down.
    share = min(round((tried + 0.5) / count, 6), 1.0)
    return (
        criterion(header),
        Setting("max_features", share, f"-K {num_features}: {tried} of the {count} attributes at each node"),
        Setting("min_samples_split", max(math.ceil(2 * min_num), 2), f"-M {min_num:g}: a split needs twice that many"),
        Setting("max_depth", max_depth or None, f"-depth {max_depth}"),
    )


def decision_tree(header: Header, stands_for: str, *settings: Setting) -> PipelineStep:
    """Return a scikit-learn tree. Unless it is given a seed, it gets a fixed one, since chance settles its ties."""
    if not any(setting.name == "random_state" for setting in settings):
        settings = (*settings, Setting("random_state", 1, "WEKA settles ties between splits the same way each time"))
    return PipelineStep("learner", for_task(header, "sklearn.tree.DecisionTree"), stands_for, settings)


def leaf_size(rows: float) -> Setting:
    return Setting("min_samples_leaf", max(math.ceil(rows), 1), f"-M {rows:g}")


def tree_differences(header: Header) -> tuple[str, ...]:
    has_labels = any(attribute.kind == "nominal" for attribute in header.predictors)
    return (ONE_LABEL_A_SPLIT, ONE_BRANCH) if has_labels else (ONE_BRANCH,)


def ensemble_differences(member: Equivalent) -> tuple[str, ...]:
    """Return what differs in an ensemble of this member, whose steps before the learner stand before the ensemble."""
    if all(step.role == "indicators" for step in member.steps[:-1]):
        return member.differences
    return *member.differences, "The data is prepared once for all members, where WEKA prepares it for each."


def no_counterpart(owner: str, what: str) -> NoReturn:
    """Raise `UsageError` for an option or a part that scikit-learn cannot imitate."""
    raise UsageError(f"{what} of {owner} has no counterpart in scikit-learn. Remove it, or run WEKA's own learner.")
