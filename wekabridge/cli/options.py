"""Options that several commands share, so that each has one name and one meaning."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Data = Annotated[Path, Argument(metavar="DATA", help="An ARFF, CSV, TSV, xlsx or Parquet file.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]

ClassName = Annotated[str | None, Option("--class", metavar="NAME", help="The class column. [default: the last]")]

Folds = Annotated[int | None, Option(metavar="N", help="Cross-validation folds. [default: 10]")]
Split = Annotated[float | None, Option(metavar="PERCENT", help="Train on this share of the rows, test on the rest.")]
SplitOrder = Annotated[
    str, Option(metavar="HOW", help="For --split: shuffled (Explorer), stratified (Experimenter) or preserved.")
]
Test = Annotated[Path | None, Option(metavar="FILE", help="A separate test set.")]
OnTrain = Annotated[bool, Option("--on-train", help="Test on the training rows.")]
Seed = Annotated[int, Option(metavar="N", help="The seed of the folds or the split.")]
Repeats = Annotated[int, Option(metavar="N", help="Repeat with the following seeds.")]

Cost = Annotated[Path | None, Option(metavar="FILE", help="A WEKA cost file, or CSV with class names on both sides.")]
Ranks = Annotated[str | None, Option(metavar="A=0,B=0.1", help="Make the cost matrix from class ranks.")]
CostScale = Annotated[float, Option(metavar="S", help="The scale of the costs from --ranks.")]
CostFactor = Annotated[float, Option(metavar="M", help="Their factor for predicting a higher rank than the true one.")]

Weka = Annotated[str | None, Option(metavar="VERSION|JAR", help="The WEKA release, such as 3.6.14 or a weka.jar.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Threads. [default: one for each core]")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Stop a learner that takes longer on a data set.")]
