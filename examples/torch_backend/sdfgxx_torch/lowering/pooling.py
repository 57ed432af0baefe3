"""Pooling, forward and backward. What the library has no operator for is a map."""

from dataclasses import dataclass
from typing import Any

import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.products import per_axis
from sdfgxx_torch.lowering.rules import Lowering, aten, lowers
from sdfgxx_torch.source.array import Array, plain_axes
from sdfgxx_torch.source.elements import cpp_type, working_type
from sdfgxx_torch.source.sizes import product
from sdfgxx_torch.source.syntax import call, listed
from sdfgxx_torch.source.writer import cast


def _spatial(w: Lowering) -> int:
    return 3 if "3d" in str(w.node.target) else 2


def _each(w: Lowering, numbers: Any) -> list[int]:
    numbers = [numbers] if isinstance(numbers, int) else list(numbers)
    require(all(isinstance(n, int) for n in numbers))
    return list(numbers * _spatial(w) if len(numbers) == 1 else numbers)


@dataclass(frozen=True)
class _Windows:
    """With no settings, they adapt to the extents."""

    settings: list[tuple[int, ...]]  # For each axis: size, stride, padding, dilation.
    counts_padding: bool = False
    divisor: int | None = None

    def bind(self, w: Lowering, at: list[str], x: Array, pooled: Array) -> list[str]:
        windows = []
        for axis in range(-_spatial(w), 0):
            extent = w.size(x.shape[axis])
            if self.settings:
                text = call("aten::sliding", at[axis], extent, *self.settings[axis])
            else:
                text = call("aten::adaptive", at[axis], extent, w.size(pooled.shape[axis]))
            windows.append(w.bind("window", text))
        return windows

    def count(self, windows: list[str], dtype: torch.dtype) -> str:
        member = "padded_size" if self.counts_padding else "size()"
        cells = self.divisor or " * ".join(f"{name}.{member}" for name in windows)
        return call(f"sx::cast<{cpp_type(dtype)}>", f"sx::index({cells})")


def _sliding(w: Lowering, size: Any, stride: Any, *rest: Any) -> list[tuple[int, ...]]:
    return list(zip(*(_each(w, n) for n in (size, stride or size, *rest)), strict=True))


def _cells(windows: list[str]) -> list[str]:
    return [f"{window}.cells()" for window in windows]


@lowers(aten.max_pool2d_with_indices, aten.max_pool3d_with_indices, weight=6, rereads=True)
def max_pool(
    w: Lowering,
    x: Array,
    size: Any,
    stride: Any = (),
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
) -> tuple[Array, Array | None]:
    require(x.dtype.is_floating_point)
    if not w.wants(1) and not ceil_mode and set(_each(w, dilation)) == {1}:
        options = (
            f".window = {{{listed(_each(w, size))}}}",
            f".stride = {per_axis(_each(w, stride or size))}",
            f".padding = {per_axis(_each(w, padding))}",
        )
        text = call("sx::max_pool", w.plain(x).text, f"{{{listed(options)}}}")
        return Array(text, x.dtype, plain_axes(w.shape)), None
    x, lead = w.indexable("cells", x), x.rank - _spatial(w)
    values = w.transient("largest", x.dtype, w.shape)
    places = w.transient("places", torch.int64, w.shape)
    with w.nest(w.shape) as at:
        windows = _Windows(_sliding(w, size, stride, padding, dilation))
        ranges = _cells(windows.bind(w, at, x, values))
        best = w.names.fresh("best")
        w.line(f"aten::largest<{cpp_type(working_type(x.dtype))}> {best}(g);")
        with w.nest(ranges, "loop") as cell:
            place = cell[0]
            for index, extent in zip(cell[1:], x.shape[lead + 1 :], strict=True):
                place = f"({place}) * ({w.size(extent)}) + {index}"
            w.line(f"{best}.offer({call(x.text, *at[:lead], *cell)}, {place});")
        w.line(f"{call(values.text, *at)} = {best}.value;")
        w.line(f"{call(places.text, *at)} = {best}.place;")
    return values, places


def _zeros(w: Lowering) -> Array:
    sums = w.transient(w.name, working_type(w.dtype), w.shape)
    w.line(f"{sums.text} = 0;")
    return sums


@lowers(aten.max_pool2d_with_indices_backward, aten.max_pool3d_with_indices_backward, weight=4)
def max_pool_backward(w: Lowering, gradient: Array, *others: Any) -> Array:
    gradient, places = (w.indexable("gradient", gradient), w.indexable("places", others[-1]))
    sums, lead = _zeros(w), gradient.rank - _spatial(w)
    cells = w.named(
        "planes", w.regrouped(sums, plain_axes((*w.shape[:lead], product(w.shape[lead:]))))
    )
    with w.nest(gradient.shape[:lead]) as plane, w.nest(gradient.shape[lead:], "loop") as at:
        cell = call(cells.text, *plane, call(places.text, *plane, *at))
        w.line(f"{cell} += {call(gradient.text, *plane, *at)};")
    return cast(sums, w.dtype)


def _average(w: Lowering, x: Array, windows: _Windows) -> Array:
    require(x.dtype.is_floating_point)
    x, sums = w.indexable("cells", x), _zeros(w)
    with w.nest(w.shape) as at:
        names = windows.bind(w, at, x, sums)
        with w.nest(_cells(names), "loop") as cell:
            w.line(f"{call(sums.text, *at)} += {call(x.text, *at[: -len(cell)], *cell)};")
        w.line(f"{call(sums.text, *at)} /= {windows.count(names, sums.dtype)};")
    return cast(sums, w.dtype)


def _spread(w: Lowering, gradient: Array, windows: _Windows) -> Array:
    gradient, sums = w.indexable("gradient", gradient), _zeros(w)
    lead = gradient.rank - _spatial(w)
    with w.nest(gradient.shape[:lead]) as plane, w.nest(gradient.shape[lead:], "loop") as at:
        names = windows.bind(w, at, sums, gradient)
        text = f"{call(gradient.text, *plane, *at)} / {windows.count(names, sums.dtype)}"
        share = w.bind("share", text)
        with w.nest(_cells(names), "loop") as cell:
            w.line(f"{call(sums.text, *plane, *cell)} += {share};")
    return cast(sums, w.dtype)


def _averaging(
    w: Lowering,
    size: Any,
    stride: Any = (),
    padding: Any = 0,
    _ceil_mode: bool = False,
    counts_padding: bool = True,
    divisor: int | None = None,
) -> _Windows:
    return _Windows(_sliding(w, size, stride, padding), counts_padding, divisor)


@lowers(aten.avg_pool2d, aten.avg_pool3d, weight=5, rereads=True)
def avg_pool(w: Lowering, x: Array, *settings: Any) -> Array:
    return _average(w, x, _averaging(w, *settings))


@lowers(aten.avg_pool2d_backward, aten.avg_pool3d_backward, weight=5)
def avg_pool_backward(w: Lowering, gradient: Array, _: Array, *settings: Any) -> Array:
    return _spread(w, gradient, _averaging(w, *settings))


@lowers(aten._adaptive_avg_pool2d, aten._adaptive_avg_pool3d, weight=5, rereads=True)
def adaptive_pool(w: Lowering, x: Array, _: Any) -> Array:
    return _average(w, x, _Windows([]))


@lowers(aten._adaptive_avg_pool2d_backward, aten._adaptive_avg_pool3d_backward, weight=5)
def adaptive_pool_backward(w: Lowering, gradient: Array, _: Array) -> Array:
    return _spread(w, gradient, _Windows([]))
