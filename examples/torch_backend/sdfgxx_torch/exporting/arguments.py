"""What a trace takes: the caller's arguments and the model's weights."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.export.graph_signature import InputKind
from torch.fx import Node


class Arguments:
    def __init__(self, traced: Any) -> None:
        self._nodes = traced.graph.find_nodes(op="placeholder")
        specs = zip(self._nodes, traced.graph_signature.input_specs, strict=True)
        self.weight_names: dict[Node, str] = {
            node: spec.target for node, spec in specs if spec.kind != InputKind.USER_INPUT
        }
        self.weights: dict[str, torch.Tensor] = traced.state_dict | traced.constants
        self.given: list[Node] = [node for node in self._nodes if node not in self.weight_names]

    def with_weights(self, given: Sequence[Any]) -> list[Any]:
        """In the order of the graph's placeholders."""
        values = dict(zip(self.given, given, strict=True))
        return [
            values[node] if node in values else self.weights[self.weight_names[node]]
            for node in self._nodes
        ]
