"""Lifts the weights out of the default ONNX models, so that numpy alone can run them.

This is no general ONNX reader: it only ever sees the files of one wheel, known by its hash.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from maxd.hearing.arrays import Floats
from maxd.models import FORMAT

# Field numbers in onnx.proto. The `onnx` package would name them, at ten times protobuf's size.
MODEL_GRAPH = 7
GRAPH_NODE, GRAPH_INITIALIZER = 1, 5
NODE_INPUT, NODE_OPERATOR, NODE_ATTRIBUTE = 1, 4, 5
ATTRIBUTE_NAME, ATTRIBUTE_GRAPH = 1, 6
TENSOR_DIMS, TENSOR_TYPE, TENSOR_NAME, TENSOR_DATA = 1, 2, 8, 9
FLOAT = 1


def front_end(mel: Path, embedding: Path, target: Path) -> None:
    (_, [cosines]), _, (_, [bands]), *_ = _steps(mel)
    arrays = {"window": cosines[0, 0], "bands": bands}  # the transform's row for 0 Hz is its bare window
    for index, weights in enumerate(weights for operator, weights in _steps(embedding) if operator == "Conv"):
        arrays[f"{index}.kernel"] = weights[0].transpose(2, 3, 1, 0)  # time, frequency, in, out
        arrays[f"{index}.bias"] = weights[1] if len(weights) > 1 else np.zeros(len(weights[0]), np.float32)
    _save(target, arrays)


def word(model: Path, target: Path) -> None:
    """Three dense layers, with or without layer norms; three more if a second network verifies the first."""
    arrays, layer = {}, -1
    for operator, weights in _steps(model):
        if operator == "Gemm":
            layer += 1
            arrays[f"{layer}.weights"], arrays[f"{layer}.bias"] = weights
        else:
            arrays[f"{layer}.{'scale' if operator == 'Mul' else 'shift'}"] = weights[0]
    _save(target, arrays)


def _save(target: Path, arrays: dict[str, Any]) -> None:
    np.savez(target, format=FORMAT, **arrays)


def _steps(model: Path) -> Iterator[tuple[str, list[Floats]]]:
    """The operators that have weights, in order."""
    graph = _fields(_fields(model.read_bytes())[MODEL_GRAPH][0])
    tensors = {
        tensor[TENSOR_NAME][0]: np.frombuffer(tensor[TENSOR_DATA][0], "<f4").reshape(tensor[TENSOR_DIMS])
        for tensor in map(_fields, graph[GRAPH_INITIALIZER])
        if tensor[TENSOR_TYPE] == [FLOAT]
    }
    for node in _nodes(graph):
        if weights := [tensors[name] for name in node[NODE_INPUT] if name in tensors]:
            yield node[NODE_OPERATOR][0].decode(), weights


def _nodes(graph: dict[int, list[Any]]) -> Iterator[dict[int, list[Any]]]:
    for node in map(_fields, graph[GRAPH_NODE]):
        yield node
        for attribute in map(_fields, node[NODE_ATTRIBUTE]):
            if attribute[ATTRIBUTE_NAME] == [b"then_branch"]:
                yield from _nodes(_fields(attribute[ATTRIBUTE_GRAPH][0]))


def _fields(message: bytes) -> dict[int, list[Any]]:
    fields = defaultdict(list)
    for field in UnknownFieldSet(Empty.FromString(message)):  # type: ignore[attr-defined]  # the stubs lack __iter__
        fields[field.field_number].append(field.data)
    return fields
