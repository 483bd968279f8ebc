"""Opening a stored model of any shape."""

import pkgutil
from importlib import import_module
from pathlib import Path

from wekabridge.models.model import Model
from wekabridge.models.model_file import TREE_FORMAT, restored_model, stored_document
from wekabridge.models.trees.description import restored_tree_fields
from wekabridge.models.trees.tree import Tree
from wekabridge.utils.files import FilePath


def read_model_file(path: FilePath) -> Model:
    """Return the model in a JSON file of either format, or raise `DataError`."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):  # so that the format knows every shape
        import_module(f"{__package__}.{module.name}")
    with stored_document(path) as document:
        if document["format"] == TREE_FORMAT:
            return Tree(**restored_tree_fields(document))
        model = restored_model(document)
        if not isinstance(model, Model):
            raise ValueError("another format")
        return model
