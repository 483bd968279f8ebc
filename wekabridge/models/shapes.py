"""Opening a stored model of any shape."""

import json
import pkgutil
import zlib
from importlib import import_module
from pathlib import Path

from wekabridge.errors import DataError
from wekabridge.models import model_file
from wekabridge.models.model import Model
from wekabridge.models.trees import tree_file
from wekabridge.models.trees.tree import Tree
from wekabridge.utils.files import FilePath, located, read_text

_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, zlib.error)


def read_model_file(path: FilePath) -> Model:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):  # so that the format knows every shape
        import_module(f"{__package__}.{module.name}")
    what = "model as wekabridge saves it"
    with located(path):
        try:
            document = json.loads(read_text(path))
            if document["format"] == tree_file.FORMAT:
                what = "tree as `Tree.save` writes it"
                return Tree(**tree_file.restored_tree_fields(document))
            model = model_file.restored_model(document) if document["format"] == model_file.FORMAT else None
            if not isinstance(model, Model):
                raise ValueError("another format")
        except DataError:
            raise
        except _DAMAGE as error:
            raise DataError(f"is not a whole {what} ({error}). Save it again.") from None
    return model
