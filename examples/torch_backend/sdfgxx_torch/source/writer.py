"""Writes the statements of one program, and knows how arrays and sizes are spelled."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sympy
import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.source.array import MAX_RANK, Array, Axes, Scalar, extents_of, plain_axes
from sdfgxx_torch.source.elements import cpp_type, literal, promoted
from sdfgxx_torch.source.names import Names
from sdfgxx_torch.source.sizes import ONE, Shape, Size, product, size_of, to_cpp
from sdfgxx_torch.source.syntax import bare, call, listed


class Writer:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.lines: list[str] = []
        self.symbols: dict[Size, str] = {}
        self.communicators: dict[str, str] = {}  # By the name of the process group.
        self._depth = 1
        self._indices = 0

    def line(self, text: str) -> None:
        self.lines.append("  " * self._depth + text)

    @contextmanager
    def block(self, opening: str, closing: str = "});") -> Iterator[None]:
        self.line(opening)
        self._depth += 1
        yield
        self._depth -= 1
        self.line(closing)

    @contextmanager
    def nest(self, ranges: Sequence[Any], scope: str = "map") -> Iterator[list[str]]:
        """Gives the indices. A range is a size, or text."""
        if not ranges:
            yield []
            return
        own = ranges[: MAX_RANK if scope == "map" else 1]
        indices = [f"I{self._indices + i}" for i in range(len(own))]
        heads = listed(r if isinstance(r, str) else self.size(r) for r in own)
        parameters = listed(f"sx::index {index}" for index in indices)
        self._indices += len(own)
        with self.block(f"g.{scope}({heads}, [&]({parameters}) {{"):
            with self.nest(ranges[len(own) :], scope) as inner:
                yield indices + inner
        self._indices -= len(own)

    def size(self, size: Size) -> str:
        def name_of(symbol: Size) -> str:
            return self.symbols.setdefault(symbol, f"N{len(self.symbols)}")

        return to_cpp(size_of(size), name_of)

    def sizes(self, sizes: Iterable[Size]) -> list[str]:
        return [self.size(size) for size in sizes]

    def number(self, x: Any, dtype: torch.dtype) -> str:
        if isinstance(x, sympy.Integer):
            x = int(x)
        if isinstance(x, int | float | complex):
            return literal(x, dtype)
        text = x.text if isinstance(x, Scalar) else self.size(x)
        return call(f"sx::cast<{cpp_type(dtype)}>", text)

    def bind(self, wish: str, text: str) -> str:
        if text.isidentifier():
            return text
        name = self.names.fresh(wish)
        self.line(f"const auto {name} = {bare(text)};")
        return name

    def named(self, wish: str, x: Array) -> Array:
        return x.viewed(self.bind(wish, x.text), x.axes)

    def transient(self, wish: str, dtype: torch.dtype, shape: Shape) -> Array:
        require(len(shape) <= MAX_RANK)
        name = self.names.fresh(wish)
        made = call(f"g.transient<{cpp_type(dtype)}>", f'"{name}"', *self.sizes(shape))
        self.line(f"const auto {name} = {made};")
        return Array(name, dtype, plain_axes(shape))

    def stored(self, wish: str, x: Array) -> Array:
        """A copy, which may be written."""
        name = self.names.fresh(wish)
        self.line(f'const auto {name} = aten::stored(g, "{name}", {bare(x.text)});')
        return Array(name, x.dtype, x.axes)

    def assign(self, to: Array, x: Array) -> None:
        self.line(f"{self.regrouped(to, x.axes).text} = {bare(x.text)};")

    def regrouped(self, x: Array, axes: Axes) -> Array:
        """The same cells in row-major order."""
        extents = extents_of(axes)
        require(len(extents) <= MAX_RANK)
        if extents == extents_of(x.axes):
            return x.viewed(x.text, axes)
        source, before = x.reshapes or (x.text, extents_of(x.axes))
        text = source if extents == before else call("sx::reshape", source, *self.sizes(extents))
        return Array(text, x.dtype, axes, x.is_formula, reshapes=(source, before))

    def plain(self, x: Array, *dims: int) -> Array:
        """With one C++ axis for each of those axes, or else for each of all."""
        chosen = dims or range(x.rank)
        axes = [(product(g),) if d in chosen else g for d, g in enumerate(x.axes)]
        return self.regrouped(x, tuple(axes))

    def indexable(self, wish: str, x: Array) -> Array:
        return self.named(wish, self.plain(x))

    def aligned(self, x: Array, axes: Axes) -> Array:
        """Ready to broadcast to those axes."""
        pairs = zip(x.shape, axes[len(axes) - x.rank :], strict=True)
        own = [(ONE,) * len(g) if n == 1 else g for n, g in pairs]
        return self.regrouped(x, tuple(own))


def cast(x: Array, dtype: torch.dtype) -> Array:
    if x.dtype == dtype:
        return x
    # As in PyTorch, a floating number that a short integer cannot hold wraps.
    if x.dtype.is_floating_point and dtype != torch.bool and dtype.itemsize < 4:
        x = x if dtype.is_floating_point else cast(x, torch.int64)
    text = call(f"sx::cast<{cpp_type(dtype)}>", x.text)
    return Array(text, dtype, x.axes, is_formula=True)


def formula(text: str, operands: torch.dtype, axes: Axes) -> Array:
    """Arithmetic on operands of that type."""
    return Array(text, promoted(operands), axes, is_formula=True)
