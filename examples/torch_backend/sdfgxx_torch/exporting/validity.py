"""The sizes for which a trace holds. The header refuses all others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.fx import GraphModule, Interpreter
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

from sdfgxx_torch.errors import require
from sdfgxx_torch.exporting.arguments import Arguments
from sdfgxx_torch.graphs.translator import example
from sdfgxx_torch.source.sizes import Size, shape_of

_LEAST_TRACED = 2  # PyTorch takes each size to be at least this, and records no guard for it.


@dataclass(frozen=True)
class Validity:
    ranges: dict[Size, tuple[int, int | None]]  # Of the symbols.
    conditions: list[Any]  # On the symbols, as sympy's relations.


def _shape_at(fake: torch.Tensor, sizes: dict[Size, int]) -> tuple[int, ...]:
    return tuple(int(extent.subs(sizes)) for extent in shape_of(fake))


def _are_close(a: torch.Tensor, b: torch.Tensor) -> bool:
    if a.shape != b.shape or not a.is_floating_point() or a.numel() == 0:
        return bool(torch.equal(a, b))
    error = torch.finfo(a.dtype).eps ** 0.5
    largest = b.nan_to_num(0, 0, 0).abs().max().item()
    return bool(torch.allclose(a, b, rtol=error, atol=error * largest, equal_nan=True))


def _run_as_traced(module: GraphModule, arguments: list[Any], sizes: dict[Size, int]) -> Any:
    """PyTorch works each shape out afresh, but the programs have the traced ones."""
    interpreter = Interpreter(module, garbage_collect_values=False)
    results = interpreter.run(*arguments)
    for node, value in interpreter.env.items():
        if isinstance(value, torch.Tensor):
            require(tuple(value.shape) == _shape_at(example(node), sizes))
    return results


class _Trial:
    """Runs the model beside its trace, on a corner of the example."""

    def __init__(
        self, model: torch.nn.Module, inputs: Sequence[Any], traced: Any, arguments: Arguments
    ) -> None:
        self._model, self._module, self._arguments = model, traced.graph_module, arguments
        self._leaves, self._nesting = tree_flatten(tuple(inputs))
        self._fakes = [example(node) for node in arguments.given]
        self._usual = {
            extent: size
            for x, fake in zip(self._leaves, self._fakes, strict=True)
            if isinstance(x, torch.Tensor)
            for extent, size in zip(shape_of(fake), x.shape, strict=True)
            if extent.is_Symbol
        }
        self._random = torch.Generator().manual_seed(0)

    def agrees(self, changes: dict[Size, int]) -> bool:
        sizes = self._usual | changes
        leaves = [
            self._corner(*pair, sizes) for pair in zip(self._leaves, self._fakes, strict=True)
        ]
        flat = self._arguments.with_weights(leaves)
        try:
            results = tree_leaves(self._model(*tree_unflatten(leaves, self._nesting)))
            expected = [y for y in results if y is not None]
            actual = _run_as_traced(self._module, flat, sizes)
            return all(_are_close(*pair) for pair in zip(actual, expected, strict=True))
        except Exception:  # A model may refuse such sizes in any way.
            return False

    def _corner(self, x: Any, fake: Any, sizes: dict[Size, int]) -> Any:
        if not isinstance(x, torch.Tensor):
            return x
        corner = x[tuple(map(slice, _shape_at(fake, sizes)))].contiguous()
        # An example is often all zeros, which would hide a difference.
        is_real = x.is_floating_point()
        return torch.rand(corner.shape, generator=self._random).to(x.dtype) if is_real else corner


def _may_be_one(symbols: list[Size], trial: _Trial) -> list[Size]:
    """Zero is never tried, since it crashes some of PyTorch's kernels."""
    alone = [symbol for symbol in symbols if trial.agrees({symbol: 1})]
    return alone if len(alone) < 2 or trial.agrees(dict.fromkeys(alone, 1)) else []


def _conditions_of(traced: Any) -> list[Any]:
    fakes = (example(node) for node in traced.graph.find_nodes(op="placeholder"))
    modes = (x.fake_mode for x in fakes if isinstance(x, torch.Tensor))
    if (sizes := next((mode.shape_env for mode in modes), None)) is None:
        return []
    conditions = dict.fromkeys(sizes.replace(guard.expr) for guard in sizes.guards)
    return [condition for condition in conditions if condition.free_symbols]


def validity_of(
    model: torch.nn.Module, inputs: Sequence[Any], traced: Any, arguments: Arguments
) -> Validity:
    stated = {size: bounds for size, bounds in traced.range_constraints.items() if size.is_Symbol}
    small = [symbol for symbol, bounds in stated.items() if bounds.lower <= _LEAST_TRACED]
    with torch.no_grad():
        least = dict.fromkeys(_may_be_one(small, _Trial(model, inputs, traced, arguments)), 1)
    ranges = {}
    for symbol, bounds in stated.items():
        most = int(bounds.upper) if bounds.upper < 2**62 else None
        ranges[symbol] = least.get(symbol, max(int(bounds.lower), _LEAST_TRACED)), most
    return Validity(ranges, _conditions_of(traced))
