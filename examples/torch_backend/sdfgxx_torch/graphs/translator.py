"""Walks nodes, applies their rules, and chooses which results get a name or an array."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from operator import getitem
from typing import Any

import torch
from torch.fx import GraphModule, Node
from torch.fx.node import map_arg

from sdfgxx_torch.errors import Unsupported, require
from sdfgxx_torch.lowering.rules import Lowering, name_for, rule_for
from sdfgxx_torch.source.array import MAX_RANK, Array
from sdfgxx_torch.source.elements import cpp_type
from sdfgxx_torch.source.names import Names
from sdfgxx_torch.source.sizes import product, shape_of, size_of
from sdfgxx_torch.source.syntax import enclosed

_MANY = 2
_LONGEST_UNNAMED = 50


def example(node: Node) -> Any:
    """The node's value, without data."""
    return node.meta.get("val")


def is_view(node: Node) -> bool:
    return (rule := rule_for(node)) is not None and rule.is_view


def attribute(node: Node) -> Any:
    return torch.fx.graph_module._get_attr(node.graph.owning_module, node.target)


def is_subgraph(node: Node) -> bool:
    return node.op == "get_attr" and isinstance(attribute(node), GraphModule)


def check_is_ordinary(value: Any) -> None:
    for x in value if isinstance(value, tuple | list) else [value]:
        if isinstance(x, torch.Tensor):
            cpp_type(x.dtype)
            require(x.device.type == "cpu" and x.layout == torch.strided)
            require(x.dim() <= MAX_RANK and not x.is_neg() and not x.is_nested)


def _operands_of(node: Node) -> tuple[list[Any], dict[str, Any]]:
    """By position wherever the operator allows, since that is how rules take them."""
    args, kwargs = list(node.args), dict(node.kwargs)
    parameters = getattr(getattr(node.target, "_schema", None), "arguments", [])
    rest = [p for p in parameters[len(args) :] if not p.kwarg_only]
    if any(p.name in kwargs for p in rest):
        args += [kwargs.pop(p.name, p.default_value) for p in rest]
    return args, kwargs


def _is_elementwise(node: Node) -> bool:
    return torch.Tag.pointwise in getattr(node.target, "tags", ())


def _reads(node: Node) -> int:
    """About how often each of its cells is read."""
    count = 0
    for user in node.users:
        rule, result = rule_for(user), example(user)
        if not isinstance(result, torch.Tensor | tuple | list):
            continue
        if rule and rule.rereads:
            count += _MANY
        elif is_view(user):
            count += _reads(user)
        else:
            cells = product(shape_of(example(node)))
            is_tensor = isinstance(result, torch.Tensor)
            grows = is_tensor and (product(shape_of(result)) / cells - 1).is_positive
            count += _MANY if grows else 1
    return count


class Translator:
    def __init__(self, names: Names, argument: Callable[[Node], Any]) -> None:
        """`argument` gives the value of a node that is computed elsewhere."""
        self.writer = Lowering(names, self._inline)
        self.values: dict[Node, Any] = {}
        self.destinations: dict[Node, Array] = {}
        self._argument = argument
        self._inner: set[Node] = set()

    def write(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.values[node] = self._kept(node, self._applied(node))

    def value_of(self, node: Node) -> Any:
        if node not in self.values:
            if is_subgraph(node):
                return attribute(node)
            if isinstance(example(node), torch.SymInt | int | float):
                is_size = isinstance(example(node), torch.SymInt)
                return size_of(example(node)) if is_size else example(node)
            require(node not in self._inner)
            self.values[node] = self._argument(node)
        return self.values[node]

    def _applied(self, node: Node) -> Any:
        args, kwargs = map_arg(_operands_of(node), self.value_of)
        if node.target is getitem:
            return args[0][args[1]]
        if (rule := rule_for(node)) is None:
            raise Unsupported
        for involved in (node, *node.all_input_nodes):
            check_is_ordinary(example(involved))
        try:
            inspect.signature(rule.write).bind(self.writer, *args, **kwargs)
        except TypeError:  # An overload with arguments that the rule does not know.
            raise Unsupported from None
        self.writer.node = node
        return rule.write(self.writer, *args, **kwargs)

    def _kept(self, node: Node, value: Any) -> Any:
        if not isinstance(value, Array):
            return value
        w, name = self.writer, name_for(node)
        if node in self.destinations:
            w.assign(self.destinations[node], value)
            return w.regrouped(self.destinations[node], value.axes)
        if value.is_formula and not is_view(node) and _reads(node) >= _MANY:
            return w.stored(name, value)
        if len(node.users) == 1 and len(value.text) <= _LONGEST_UNNAMED:
            if is_view(node) or (value.is_formula and _is_elementwise(next(iter(node.users)))):
                return value.viewed(enclosed(value.text), value.axes)
        return w.named(name, value)

    def _inline(self, module: GraphModule, operands: Sequence[Any]) -> list[Any]:
        outer, nodes = self.writer.node, list(module.graph.nodes)
        parameters = [node for node in nodes if node.op == "placeholder"]
        self.values.update(zip(parameters, operands, strict=True))
        self._inner.update(nodes)
        computed = [n for n in nodes if n.op == "call_function"]
        self.write(n for n in computed if isinstance(example(n), torch.Tensor | tuple | list))
        results = map_arg(nodes[-1].args[0], self.value_of)
        self.writer.node = outer
        return list(results) if isinstance(results, tuple | list) else [results]
