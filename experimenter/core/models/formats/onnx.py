"""ONNX graphs, with an input for each column or one matrix for them all."""

import io
import zipfile
from dataclasses import dataclass
from typing import Any

from experimenter.core.models.formats import Facts, Inputs, Refused, both_classes

NAME = "ONNX"
#: The graph's name in a zip that also holds the weights which it keeps in other files.
GRAPH = "\ngraph"
_TYPES = {
    "tensor(float)": "float32",
    "tensor(double)": "float64",
    "tensor(int64)": "int64",
    "tensor(int32)": "int32",
    "tensor(bool)": "bool",
    "tensor(string)": "object",
}
_SAME_COLUMNS = ("Identity", "Reshape", "Cast", "Flatten", "Concat")


def recognises(data: bytes) -> bool:
    """A protocol buffer has no signature. This one starts with its version, and then another field."""
    return len(data) > 2 and data[0] == 8 and data[1] < 64 and data[2] in b"\x12\x1a\x22\x28\x32\x3a\x42"


@dataclass
class _Graph:
    nodes: Any
    constants: dict[str, Any]
    session: Any

    @property
    def columns(self) -> dict[str, list[str]]:
        """For each of the graph's inputs, a name for each of its columns."""
        columns = {}
        for given in self.session.get_inputs():
            width = given.shape[1] if len(given.shape) == 2 else 1
            if len(given.shape) > 2 or not isinstance(width, int) or given.type not in _TYPES:
                raise Refused("input_shape", column=given.name)
            columns[given.name] = [given.name] if width == 1 else [f"{given.name}.{n}" for n in range(width)]
        return columns

    @property
    def output(self) -> Any:
        """The probabilities or the number, and never the label."""
        kinds = ("seq(map", "tensor(float)", "tensor(double)")
        outputs = [output for output in self.session.get_outputs() if output.type.startswith(kinds)]
        if len(outputs) != 1:
            raise Refused("no_single_output")
        return outputs[0]


def load(data: bytes) -> _Graph:
    import onnx
    import onnxruntime
    from google.protobuf.message import DecodeError

    beside = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    try:
        model = onnx.ModelProto.FromString(beside.read(GRAPH) if beside else data)
    except DecodeError:
        raise Refused("cut_short") from None
    if not (model.graph.node and model.opset_import):
        raise Refused("cut_short")
    _take_in_weights(model, beside)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return _Graph(model.graph.node, {tensor.name: tensor for tensor in model.graph.initializer}, session)


def _take_in_weights(part: Any, beside: zipfile.ZipFile | None) -> None:
    """A tensor can name any file as its data, and the runtime would read it from this machine's disk."""
    if part.DESCRIPTOR.name == "TensorProto" and part.data_location == part.EXTERNAL:
        where = {entry.key: entry.value for entry in part.external_data}
        if beside is None or where.get("location") not in beside.namelist():
            raise Refused("weights_apart")
        weights = beside.read(where["location"])[int(where.get("offset", 0)) :]
        part.raw_data, part.data_location = weights[: int(where.get("length", len(weights)))], part.DEFAULT
        del part.external_data[:]
    for field, value in part.ListFields():
        if field.message_type:
            for child in [value] if hasattr(value, "ListFields") else value:
                _take_in_weights(child, beside)


def _listed(node: Any, *prefixes: str) -> list[Any]:
    for attribute in node.attribute:
        if attribute.name.startswith(prefixes) and (attribute.strings or attribute.ints):
            return [text.decode() for text in attribute.strings] or list(attribute.ints)
    return []


def _categories(graph: _Graph) -> dict[str, list[Any]]:
    """Follows each column to an encoder that reads it unchanged."""
    from onnx.numpy_helper import to_array

    holds, categories = graph.columns, {}
    for node in graph.nodes:
        read = [name for name in node.input if name not in graph.constants]
        if not read or not all(name in holds for name in read):
            continue
        columns = [column for name in read for column in holds[name]]
        if node.op_type in _SAME_COLUMNS:
            holds[node.output[0]] = columns
        elif node.op_type in ("Gather", "ArrayFeatureExtractor") and node.input[1] in graph.constants:
            places = to_array(graph.constants[node.input[1]]).ravel()
            holds[node.output[0]] = [columns[place] for place in places if place < len(columns)]
        elif node.op_type in ("OneHotEncoder", "LabelEncoder") and len(columns) == 1:
            categories[columns[0]] = _listed(node, "cats_", "keys_")
    return categories


def describe(graph: _Graph) -> Facts:
    inputs, shape = graph.columns, graph.output.shape
    columns = [column for names in inputs.values() for column in names]
    texts = [given.name for given in graph.session.get_inputs() if given.type == "tensor(string)"]
    labelled = [column for name in texts for column in inputs[name]]
    classes = next(filter(None, (_listed(node, "classlabels_") for node in graph.nodes)), [])
    if not classes and len(shape) == 2 and isinstance(shape[1], int) and shape[1] > 1:
        classes = list(range(shape[1]))
    return Facts(
        columns=columns,
        is_named=len(columns) == len(inputs),
        classes=[str(name) for name in classes],
        knows_output=bool(classes) or any(node.op_type.endswith("Regressor") for node in graph.nodes),
        steps=list(dict.fromkeys(node.op_type for node in graph.nodes if node.domain == "ai.onnx.ml")),
        categories={name: known for name, known in _categories(graph).items() if known and name in labelled},
        labelled=labelled,
        numeric=[name for name in columns if name not in labelled],
    )


def _tensor(given: Any, columns: list[str], inputs: Inputs) -> Any:
    import numpy as np

    kind = _TYPES[given.type]
    if kind == "object":
        # The format has no missing text. A converter writes an encoder's own gap as "nan".
        gaps = {name: "nan" if "nan" in inputs.levels.get(name, []) else "" for name in columns}
        cells = [
            [gaps[name] if cell is None else str(cell) for cell in inputs.cells[name]] for name in columns
        ]
        tensor = np.array(cells, dtype=object).T
    else:
        tensor = np.column_stack([inputs.numbers(name) for name in columns])
        if not kind.startswith("float") and (tensor != tensor.round()).any():
            raise Refused("whole_numbers", column=given.name)
    return np.ascontiguousarray(tensor if len(given.shape) == 2 else tensor[:, 0], dtype=kind)


def predict(graph: _Graph, inputs: Inputs) -> Any:
    import numpy as np

    given, columns = graph.session.get_inputs(), graph.columns
    tensors = {each.name: _tensor(each, columns[each.name], inputs) for each in given}
    rows = len(tensors[given[0].name])
    step, parts = 1 if given[0].shape[:1] == [1] else rows, []
    for start in range(0, rows, step):
        batch = {name: tensor[start : start + step] for name, tensor in tensors.items()}
        parts.extend(graph.session.run([graph.output.name], batch)[0])
    if isinstance(parts[0], dict):
        classes = next(filter(None, (_listed(node, "classlabels_") for node in graph.nodes)))
        parts = [[row[name] for name in classes] for row in parts]
    predicted = np.array(parts, dtype=float).reshape(rows, -1)
    predicted = predicted[:, 0] if predicted.shape[1] == 1 else predicted
    return both_classes(predicted) if inputs.classifies else predicted
