# What a type checker sees of the names that __init__.py loads on first use.

from wekabridge.crosschecks.crosscheck import crosscheck as crosscheck
from wekabridge.data.arff.reader import read_arff as read_arff
from wekabridge.data.dataset import Dataset as Dataset
from wekabridge.data.reading import read_data as read_data
from wekabridge.data.writing import write_arff as write_arff
from wekabridge.data.writing import write_data as write_data
from wekabridge.errors import DataError as DataError
from wekabridge.errors import WekabridgeError as WekabridgeError
from wekabridge.estimators.folds import WekaKFold as WekaKFold
from wekabridge.estimators.native import NativeClassifier as NativeClassifier
from wekabridge.estimators.native import NativeFilter as NativeFilter
from wekabridge.estimators.native import NativeRegressor as NativeRegressor
from wekabridge.estimators.scorer import Scorer as Scorer
from wekabridge.estimators.weka import WekaClassifier as WekaClassifier
from wekabridge.estimators.weka import WekaClusterer as WekaClusterer
from wekabridge.estimators.weka import WekaFilter as WekaFilter
from wekabridge.estimators.weka import WekaRegressor as WekaRegressor
from wekabridge.models.model import Model as Model
from wekabridge.report.writing import write_report as write_report
from wekabridge.studies.run_study import run_study as run_study
from wekabridge.workflows.compare import compare as compare
from wekabridge.workflows.export_model import export_model as export_model
from wekabridge.workflows.extract_rules import extract_rules as extract_rules
from wekabridge.workflows.load_model import load_model as load_model
from wekabridge.workflows.load_model import read_tree as read_tree
from wekabridge.workflows.port import port as port
from wekabridge.workflows.predict import predict as predict
from wekabridge.workflows.read import read_output as read_output
from wekabridge.workflows.replicate import replicate as replicate
from wekabridge.workflows.train import train as train

__version__: str
