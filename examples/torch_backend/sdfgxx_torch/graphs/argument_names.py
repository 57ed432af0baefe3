"""Finds what the model itself calls the tensors of a graph."""

import re
from collections.abc import Callable
from typing import Any

from torch.fx import Graph, Node

from sdfgxx_torch.graphs.translator import is_view
from sdfgxx_torch.lowering.rules import name_for

_SCAFFOLDING = r"^[LG]\b|\['(self|args|kwargs|fn)'\]|\._(modules|parameters|buffers)\b"


def names_in_model(captured: Graph) -> list[str]:
    """Of the inputs of Dynamo's graph, which it reaches by paths through the model."""
    names = []
    for node in captured.find_nodes(op="placeholder"):
        source = getattr(node.meta.get("grapharg"), "source", None)
        text = re.sub(_SCAFFOLDING, " ", str(getattr(source, "name", node.name)))
        names.append(re.sub(r"^\W*(?=\d)", "arg " if "'args'" in str(source) else "layer ", text))
    return names


def _described(role: Any, inputs: list[str]) -> str | None:
    kind = type(role).__name__
    if kind == "PlainAOTInput":
        return inputs[role.idx] if role.idx < len(inputs) else None
    if kind == "PlainAOTOutput":
        return "out"
    if kind in ("TangentAOTInput", "GradAOTOutput"):
        name = _described(role.output if kind == "TangentAOTInput" else role.grad_of, inputs)
        return name and f"d {name}"
    return None


def namer(graph: Graph, inputs: list[str]) -> Callable[[Node], str]:
    """AOTAutograd notes the role of each argument and result of its graphs."""
    roles = {node: node.meta.get("desc") for node in graph.find_nodes(op="placeholder")}
    output = graph.output_node()
    for node, role in zip(output.args[0], output.meta.get("desc") or (), strict=False):
        while isinstance(node, Node) and is_view(node):
            node = node.args[0]
        roles.setdefault(node, role)
    return lambda node: _described(roles.get(node), inputs) or name_for(node)
