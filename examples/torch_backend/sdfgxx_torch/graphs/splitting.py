"""Cuts a run of nodes into parts that compile in reasonable time.

Layers that repeat are cut at the same places, so they come out as the same program.
"""

from collections.abc import Hashable
from itertools import accumulate
from operator import getitem

import torch
from torch.fx import Node
from torch.fx.node import map_arg

from sdfgxx_torch.graphs.translator import attribute, example, is_subgraph, is_view
from sdfgxx_torch.lowering.rules import rule_for
from sdfgxx_torch.source.sizes import product, sample, shape_of


def weight_of(node: Node) -> int:
    rule = rule_for(node)
    inner = (n for g in node.all_input_nodes if is_subgraph(g) for n in attribute(g).graph.nodes)
    return (rule.weight if rule and not rule.is_view else 0) + sum(map(weight_of, inner))


def _signature(node: Node) -> Hashable:
    def described(operand: Node) -> str:
        x = example(operand)
        return f"{x.dtype}{shape_of(x)}" if isinstance(x, torch.Tensor) else ""

    return node.target, str(map_arg((node.args, node.kwargs), described))


def _cells(node: Node) -> int:
    x = example(node)
    return sample(product(shape_of(x))) if isinstance(x, torch.Tensor) else 0


class _Splitter:
    def __init__(self, nodes: list[Node], most: int) -> None:
        self._nodes, self._most = nodes, most
        self._weights = [0, *accumulate(map(weight_of, nodes))]
        kinds: dict[Hashable, int] = {}
        self._kinds = [kinds.setdefault(_signature(n), len(kinds)) for n in nodes]
        self._traffic = self._traffic_at_cuts()

    def cuts(self, begin: int, end: int) -> list[int]:
        """The ends of the parts."""
        if self._weight(begin, end) <= self._most:
            return [end] if begin < end else []
        if repeat := self._longest_repeat(begin, end):
            start, period, count = repeat
            own = self.cuts(start, start + period)
            inner = [cut + turn * period for turn in range(count) for cut in own]
            return self.cuts(begin, start) + inner + self.cuts(inner[-1], end)
        middle = self._narrowest(begin, end)
        return self.cuts(begin, middle) + self.cuts(middle, end) if middle else [end]

    def _weight(self, begin: int, end: int) -> int:
        return self._weights[end] - self._weights[begin]

    def _traffic_at_cuts(self) -> list[int]:
        """How many cells would cross a cut before each node."""
        places = {node: place for place, node in enumerate(self._nodes)}

        def last_use(node: Node) -> int:
            uses = (last_use(u) if is_view(u) else places.get(u, 0) for u in node.users)
            return max(uses, default=0)

        changes = [0] * (len(places) + 1)
        for node, place in places.items():
            if (last := last_use(node)) > place:
                changes[place + 1] += _cells(node)
                changes[last + 1] -= _cells(node)
        return list(accumulate(changes))

    def _may_cut(self, place: int) -> bool:
        return place == len(self._nodes) or self._nodes[place].target is not getitem

    def _narrowest(self, begin: int, end: int) -> int | None:
        whole = self._weight(begin, end)
        places = [p for p in range(begin + 1, end) if self._may_cut(p)]

        def cost(place: int) -> tuple[bool, int, bool, float]:
            off_centre = abs(self._weight(begin, place) / whole - 0.5)
            return off_centre > 0.25, *self._cost_of_cut(place), off_centre

        return min(places, key=cost, default=None)

    def _cost_of_cut(self, place: int) -> tuple[int, bool]:
        # What is cheap goes with the node before it, whose epilogue it may be.
        is_light = place < len(self._nodes) and weight_of(self._nodes[place]) < 3
        return self._traffic[place], is_light

    def _longest_repeat(self, begin: int, end: int) -> tuple[int, int, int] | None:
        """Its start, period and count. It must spare a good part of a compilation."""
        best, spared = None, self._most // 4
        for period in range(1, (end - begin) // 2 + 1):
            for first, last in self._periodic_stretches(begin, end, period):
                count, once = ((last - first) // period, self._weight(first, first + period))
                starts = range(first, last - count * period + 1)
                allowed = [
                    s for s in starts if self._may_cut(s) and self._may_cut(s + count * period)
                ]
                if allowed and once >= self._most // 4 and once * (count - 1) > spared:
                    start = min(allowed, key=lambda s: self._cost_of_cut(s + period))
                    best, spared = (start, period, count), once * (count - 1)
        return best

    def _periodic_stretches(self, begin: int, end: int, period: int) -> list[tuple[int, int]]:
        """Any stretch of two periods holds one of the probes, so few are needed."""
        kinds, found, reached = self._kinds, [], begin
        for probe in range(begin, end - period, period):
            if probe < reached:
                continue
            first = reached = probe
            while first > begin and kinds[first - 1] == kinds[first - 1 + period]:
                first -= 1
            while reached + period < end and kinds[reached] == kinds[reached + period]:
                reached += 1
            if reached - first >= period:
                found.append((first, reached + period))
        return found


def split(nodes: list[Node], most: int) -> list[list[Node]]:
    """`most` bounds the weight of a part, unless that is a single node."""
    ends = _Splitter(nodes, most).cuts(0, len(nodes))
    return [nodes[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]
