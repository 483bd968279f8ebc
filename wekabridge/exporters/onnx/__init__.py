"""A `Model` as an ONNX graph of standard operators, in doubles."""

from importlib.util import find_spec

from wekabridge.utils.extras import missing_extra

if not (find_spec("onnx") and find_spec("onnxruntime")):
    raise missing_extra("An ONNX file", "onnx")
