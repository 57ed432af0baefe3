"""Shares out a graph's nodes between programs and PyTorch.

Views and arithmetic on sizes belong to nobody. Whoever needs one works it out again, so
that it is never the reason for a copy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import getitem

import torch
from torch.fx import Graph, Node

from sdfgxx_torch.errors import Unsupported, require
from sdfgxx_torch.graphs.program import Program
from sdfgxx_torch.graphs.splitting import split
from sdfgxx_torch.graphs.translator import example, is_view
from sdfgxx_torch.lowering.rules import aten, rule_for
from sdfgxx_torch.source.names import Names, Numbers
from sdfgxx_torch.source.sizes import Size, fills_its_storage, shape_of, size_of, strides_of

LARGEST_PART = 150
_COPY_STORAGE = aten.slice_scatter.default, aten.select_scatter.default, aten.copy.default
_SCALARS = torch.SymInt | torch.SymFloat | torch.SymBool | int | float


@dataclass(frozen=True)
class Origin:
    """A symbol is a node's value, or else one of its sizes or strides."""

    node: Node
    query: object = None
    axis: int = 0


@dataclass(frozen=True)
class Part:
    program: Program
    form: str  # The same for parts that differ only in their names.


class Plan:
    def __init__(
        self,
        graph: Graph,
        name_of: Callable[[Node], str],
        largest_part: int = LARGEST_PART,
        is_row_major: bool = False,
    ) -> None:
        self.origins: dict[Size, Origin] = {}
        self.floating: set[Node] = set()
        self._name_of, self._is_row_major = name_of, is_row_major
        self._places = {node: place for place, node in enumerate(graph.nodes)}
        # Such an operator may reach cells beside a result, which a program leaves unset.
        self._reads_storage = any("as_strided" in str(n.target) for n in graph.nodes)
        self._lowered: set[Node] = set()
        runs: list[Node | list[Node]] = []
        for node in graph.nodes:
            self._place(node, runs)
        self.steps: list[Node | Part] = []
        for run in runs:
            parts = [run] if isinstance(run, Node) else map(self._part, split(run, largest_part))
            self.steps += [part for part in parts if part is not None]
        self.parts = [step for step in self.steps if isinstance(step, Part)]
        self.programs: dict[str, Program] = {}  # The first of each form stands for the others.
        for part in self.parts:
            self.programs.setdefault(part.form, part.program)

    def left_to_pytorch(self) -> list[str]:
        """The operators that are translated neither here nor in a subgraph."""
        nodes = (step for step in self.steps if isinstance(step, Node))
        names = (_operator_name(n) for n in nodes if n.op == "call_function")
        return sorted({name for name in names if name is not None})

    def _place(self, node: Node, runs: list[Node | list[Node]]) -> None:
        if node.op == "get_attr" or self._is_arithmetic(node):
            self.floating.add(node)
        elif node.op != "call_function" or not self._can_lower(node):
            runs.append(node)
            self._note_origins(node)
        elif is_view(node):
            self.floating.add(node)
        else:
            self._lowered.add(node)
            if not runs or isinstance(runs[-1], Node):
                runs.append([])
            runs[-1].append(node)

    def _is_arithmetic(self, node: Node) -> bool:
        value = example(node)
        if node.op != "call_function" or not isinstance(value, _SCALARS) or node.is_impure():
            return False
        symbols = value.node.expr.free_symbols if hasattr(value, "node") else set()
        return bool(symbols <= self.origins.keys())

    def _can_lower(self, node: Node) -> bool:
        if node.target is getitem or getattr(rule_for(node), "follows_operand", False):
            return node.args[0] in self._lowered
        results = [user for user in node.users if user.target is getitem]
        try:
            outputs = [node] if isinstance(example(node), torch.Tensor) else results
            trial = Program([node, *results], outputs, Names(), str)
            needed = [n for t in trial.outputs.values() for n in (*t.strides, *trial.symbols)]
            require(all(size.free_symbols <= self.origins.keys() for size in needed))
            if self._reads_storage and not is_view(node):
                copied = node.args[:1] if node.target in _COPY_STORAGE else ()
                require(all(fills_its_storage(example(n)) for n in (*outputs, *copied)))
        except Unsupported:
            return False
        return True

    def _note_origins(self, node: Node) -> None:
        value, found = example(node), []
        if isinstance(value, torch.SymInt | torch.SymFloat | torch.SymBool):
            found = [(value.node.expr, Origin(node))]
        elif isinstance(value, torch.Tensor) and value.layout == torch.strided:
            queries = (aten.sym_size.int, shape_of), (aten.sym_stride.int, strides_of)
            for query, sizes_of in queries:
                found += [(n, Origin(node, query, a)) for a, n in enumerate(sizes_of(value))]
        for size, origin in found:
            if size_of(size).is_Symbol:
                self.origins.setdefault(size, origin)

    def _part(self, own: list[Node]) -> Part | None:
        members, pending = set(own), list(own)
        while pending:
            operands = pending.pop().all_input_nodes
            views = {n for n in operands if n in self.floating and is_view(n)} - members
            members |= views
            pending += views
        results = [node for node in own if self._escapes(node, members)]
        nodes = sorted(members, key=self._places.__getitem__)
        named, numbered = (
            Program(nodes, results, names, self._name_of, self._is_row_major)
            for names in (Names(), Numbers())
        )
        return Part(named, numbered.body) if results or named.groups else None

    def _escapes(self, node: Node, members: set[Node]) -> bool:
        return any(
            is_view(user) and self._escapes(user, members)
            if user in self.floating
            else user not in members
            for user in node.users
        )


def _operator_name(node: Node) -> str | None:
    """None for a node that computes no tensor and reads none."""
    involved = [example(n) for n in (node, *node.all_input_nodes)]
    if node.target is getitem or not any(isinstance(x, torch.Tensor) for x in involved):
        return None
    return str(getattr(node.target, "overloadpacket", node.target))
