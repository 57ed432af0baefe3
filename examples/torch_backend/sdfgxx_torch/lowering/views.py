"""Operators that only rearrange cells."""

from typing import Any

import sympy
import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.rules import Lowering, aten, axis_of, lowers
from sdfgxx_torch.source.array import Array, axes_after_reshape, common_axes, extents_of, plain_axes
from sdfgxx_torch.source.sizes import Size, are_equal, product, shape_of, size_of, strides_of
from sdfgxx_torch.source.syntax import call, listed
from sdfgxx_torch.source.writer import cast


@lowers(
    *(aten.view.default, aten._unsafe_view, aten.squeeze, aten.unsqueeze),
    *(aten.alias, aten.detach),
    is_view=True,
)
def reshape(w: Lowering, x: Array, *_: Any) -> Array:
    if x.shape == w.shape:
        return x
    return w.regrouped(x, axes_after_reshape(x.axes, w.shape))


def _is_row_major(x: torch.Tensor) -> bool:
    shape, strides = shape_of(x), strides_of(x)
    steps = (product(shape[axis + 1 :]) for axis in range(len(shape)))
    return all(n == 1 or are_equal(*pair) for n, *pair in zip(shape, strides, steps, strict=True))


@lowers(aten.as_strided.default, is_view=True)
def as_strided(w: Lowering, x: Array, _: Any, __: Any, offset: Size = None) -> Array:
    """Only where it is a reshape, as in PyTorch's own decompositions."""
    source = w.node.args[0].meta["val"]
    require(_is_row_major(source) and _is_row_major(w.result))
    require(offset is None or size_of(offset) == size_of(source.storage_offset()))
    require(are_equal(product(x.shape), product(w.shape)))
    return reshape(w, x)


def permuted(x: Array, dims: Any) -> Array:
    kept = tuple(x.cpp_axes(*range(x.rank)))
    source, before = x.permutes or (x.text, kept)
    order = tuple(before[axis] for axis in x.cpp_axes(*dims))
    is_transposed = order == kept[:-2] + kept[:-3:-1]
    function = "sx::transpose" if is_transposed else f"sx::permute<{listed(order)}>"
    text = source if order == kept else call(function, source)
    axes = tuple(x.axes[dim] for dim in dims)
    return Array(text, x.dtype, axes, x.is_formula, (source, order))


@lowers(aten.permute, is_view=True)
def permute(w: Lowering, x: Array, dims: list[int]) -> Array:
    return permuted(x, [axis_of(dim, x.rank) for dim in dims])


@lowers(aten.expand, is_view=True, rereads=True)
def expand(w: Lowering, x: Array, *_: Any, **__: Any) -> Array:
    if x.shape == w.shape:
        return x
    axes = common_axes([x], w.shape)
    text = call("aten::expand", "g", w.aligned(x, axes).text, *w.sizes(extents_of(axes)))
    return x.viewed(text, axes)


@lowers(aten.copy.default)
def copy(w: Lowering, _: Array, source: Array, *__: Any) -> Array:
    return cast(expand(w, source), w.dtype)


def position(w: Lowering, index: Size, extent: Size) -> str:
    """Counts a negative index from the end."""
    index = size_of(index)
    if index.is_nonnegative or index.is_negative:
        return w.size(index + extent if index.is_negative else index)
    return call("aten::from_end", w.size(index), w.size(extent))


def selected(w: Lowering, x: Array, dim: int, index: Size) -> Array:
    dim = axis_of(dim, x.rank)
    x = w.plain(x, dim)
    at = f"sx::at<{x.cpp_axes(dim)[0]}>"
    text = call(at, x.text, position(w, index, x.shape[dim]))
    return x.viewed(text, x.axes[:dim] + x.axes[dim + 1 :])


lowers(aten.select.int, is_view=True)(selected)


def along(w: Lowering, x: Array, dim: int, cells: str, extent: Size) -> Array:
    x = w.plain(x, dim)
    ranges = ["sx::all"] * x.cpp_axes(dim)[0] + [cells]
    axes = (*x.axes[:dim], (extent,), *x.axes[dim + 1 :])
    return x.viewed(call(f"{x.text}.slice", *ranges), axes)


def sliced(w: Lowering, x: Array, dim: int, start: Size, step: Size, count: Size) -> Array:
    """PyTorch has worked out the count, so the end is of no use."""
    start, step, extent = size_of(start or 0), size_of(step), x.shape[dim]
    if count == extent and start == 0 and step == 1:
        return x
    if start.is_nonnegative or start.is_negative:
        first = sympy.Max(start + extent, 0) if start.is_negative else start
        bounds = w.sizes([first, first + count * step])
    else:
        begin = call("sx::max", position(w, start, extent), 0)
        bounds = [begin, f"{begin} + {w.size(count * step)}"]
    cells = listed(bounds if step == 1 else [*bounds, w.size(step)])
    return along(w, x, dim, f"{{{cells}}}", count)


@lowers(aten.slice.Tensor, is_view=True)
def slice_(
    w: Lowering, x: Array, dim: int = 0, start: Size = 0, _: Size = 0, step: Size = 1
) -> Array:
    dim = axis_of(dim, x.rank)
    return sliced(w, x, dim, start, step, w.shape[dim])


@lowers(aten.slice_scatter, weight=2)
def slice_scatter(
    w: Lowering, x: Array, part: Array, dim: int = 0, start: Size = 0, _: Size = 0, step: Size = 1
) -> Array:
    dim = axis_of(dim, x.rank)
    result = w.stored(w.name, w.plain(x, dim))
    w.assign(sliced(w, result, dim, start, step, part.shape[dim]), part)
    return result


@lowers(aten.select_scatter, weight=2)
def select_scatter(w: Lowering, x: Array, part: Array, dim: int, index: Size) -> Array:
    result = w.stored(w.name, w.plain(x, axis_of(dim, x.rank)))
    w.assign(selected(w, result, dim, index), part)
    return result


@lowers(aten.flip)
def flip(w: Lowering, x: Array, dims: list[int]) -> Array:
    for dim in (axis_of(dim, x.rank) for dim in dims if x.rank > 0):
        x = along(w, x, dim, f"{{{w.size(x.shape[dim] - 1)}, -1, -1}}", x.shape[dim])
    return x


@lowers(aten.cat, weight=2)
def cat(w: Lowering, parts: list[Array], dim: int = 0) -> Array:
    # An empty vector may stand beside tensors of any rank.
    parts = [x for x in parts if x.shape != (0,)] or parts
    texts = [cast(w.plain(x), w.dtype).text for x in parts]
    text = call(f"sx::concat<{axis_of(dim, len(w.shape))}>", *texts)
    return Array(text, w.dtype, plain_axes(w.shape), is_formula=True)


@lowers(aten.constant_pad_nd, weight=2)
def pad(w: Lowering, x: Array, margins: list[Size], value: Any = 0) -> Array:
    x = w.plain(x)
    text = x.text
    for back, pair in enumerate(zip(margins[::2], margins[1::2], strict=True), 1):
        if pair != (0, 0):
            fill = w.number(value, x.dtype)
            text = call(f"sx::pad<{x.rank - back}>", text, *w.sizes(pair), fill)
    return Array(text, x.dtype, plain_axes(w.shape), is_formula=True)


# Subgraphs use these twins of the views, whose results have memory of their own.
lowers(aten.view_copy.default, aten.squeeze_copy, aten.unsqueeze_copy, aten.alias_copy)(reshape)
lowers(aten.permute_copy)(permute)
lowers(aten.expand_copy, rereads=True)(expand)
lowers(aten.select_copy.int)(selected)
lowers(aten.slice_copy.Tensor)(slice_)
