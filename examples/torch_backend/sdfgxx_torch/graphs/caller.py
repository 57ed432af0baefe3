"""Writes the graph that PyTorch runs: the calls of kernels, and whatever is left."""

from collections.abc import Sequence
from operator import getitem
from typing import Any

import torch
from torch.fx import Graph, GraphModule, Node

from sdfgxx_torch.graphs.plan import Part, Plan
from sdfgxx_torch.graphs.translator import example
from sdfgxx_torch.source.sizes import Size, evaluator


class _Caller:
    def __init__(self, plan: Plan) -> None:
        self.graph = Graph()
        self._plan = plan
        self._copies: dict[Node, Node] = {}
        self._symbols: dict[Size, Node] = {}

    def keep(self, node: Node) -> Node:
        """Adds the node, and before it the views and sizes that it needs."""
        if node not in self._copies:
            value = example(node)
            if node in self._plan.floating and hasattr(value, "node"):
                self._copies[node] = self._formula(value.node)
            elif node in self._plan.floating and isinstance(value, int | float):
                return value
            else:
                self._copies[node] = self.graph.node_copy(node, self.keep)
        return self._copies[node]

    def call(self, part: Part, kernel: Any) -> None:
        program = part.program
        sizes = tuple(map(self._symbol, kernel.symbols))
        operands = [self.keep(node) for node in (*program.numbers, *program.inputs)]

        def run_kernel(*arguments: Any) -> Any:
            return kernel(*arguments)

        results = self.graph.call_function(run_kernel, (sizes, *operands))
        for position, node in enumerate(program.outputs):
            self._copies[node] = self.graph.call_function(getitem, (results, position))

    def _symbol(self, symbol: Size) -> Node:
        if symbol not in self._symbols:
            origin = self._plan.origins[symbol]
            source = self.keep(origin.node)
            if origin.query is not None:
                source = self.graph.call_function(origin.query, (source, origin.axis))
            self._symbols[symbol] = source
        return self._symbols[symbol]

    def _formula(self, value: Any) -> Node:
        if value.expr in self._plan.origins:
            return self._symbol(value.expr)
        symbols = list(value.expr.free_symbols)
        evaluate = evaluator([value.expr], symbols, value.pytype)

        def size(*values: Any) -> Any:
            return evaluate(*values)[0]

        return self.graph.call_function(size, tuple(map(self._symbol, symbols)))


def caller_of(module: GraphModule, plan: Plan, kernels: Sequence[Any]) -> torch.nn.Module:
    caller, remaining = _Caller(plan), iter(kernels)
    for step in plan.steps:
        if isinstance(step, Part):
            caller.call(step, next(remaining))
        else:
            caller.keep(step)
    return GraphModule(module, caller.graph)
