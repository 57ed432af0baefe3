"""Reductions and scans, and the operators that scale rows by their statistics."""

from typing import Any

import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.rules import Lowering, aten, axis_of, lowers
from sdfgxx_torch.source.array import Array, axes_after_reshape
from sdfgxx_torch.source.elements import working_type
from sdfgxx_torch.source.sizes import ONE, product
from sdfgxx_torch.source.syntax import call, listed
from sdfgxx_torch.source.writer import cast, formula

# PyTorch adds pairwise, and the library keeps running totals.
_LONGEST_FLOAT_SUM = 1 << 14


def _dims(x: Array, dims: Any) -> list[int]:
    chosen = [dims] if isinstance(dims, int) else dims or range(x.rank)
    return sorted(axis_of(dim, x.rank) for dim in chosen if x.rank > 0)


def _reduce(function: str, x: Array, dims: list[int], gives: torch.dtype) -> Array:
    """The reduced axes stay, with one cell."""
    axes = tuple((ONE,) * len(g) if d in dims else g for d, g in enumerate(x.axes))
    cells, over = (x.text, x.cpp_axes(*dims)) if dims else (f"sx::expand<0>({x.text})", [0])
    text = call(f"sx::{function}<{listed(over)}>", cells, "sx::keepdims")
    return Array(text if dims else f"{text}[0]", gives, axes, function == "mean")


def _total(function: str, x: Array, dims: list[int], dtype: torch.dtype) -> Array:
    count = product(x.shape[dim] for dim in dims)
    is_short = count.is_Integer and count <= _LONGEST_FLOAT_SUM
    real = working_type(dtype) if is_short else torch.float64
    wide = real if dtype.is_floating_point else torch.int64
    return _reduce(function, cast(cast(x, dtype), wide), dims, wide)


def _as_result(w: Lowering, x: Array, dtype: torch.dtype) -> Array:
    return cast(w.regrouped(x, axes_after_reshape(x.axes, w.shape)), dtype)


def _own_name(w: Lowering) -> str:
    return str(w.node.target.overloadpacket.__name__)


@lowers(aten.sum, aten.mean, aten.prod, weight=3)
def total(w: Lowering, x: Array, dims: Any = None, *_: Any, **__: Any) -> Array:
    return _as_result(w, _total(_own_name(w), x, _dims(x, dims), w.dtype), w.dtype)


@lowers(aten.amax, aten.amin, aten.max.default, aten.min.default, weight=3)
def extreme(w: Lowering, x: Array, dims: Any = None, *_: Any) -> Array:
    function = "a" + _own_name(w).removeprefix("a")
    return _as_result(w, _reduce(function, x, _dims(x, dims), x.dtype), x.dtype)


@lowers(aten.argmax, aten.argmin, weight=4)
def place_of_extreme(w: Lowering, x: Array, dims: Any = None, *_: Any) -> Array:
    function = "arg" + _own_name(w).removeprefix("arg")
    found = _reduce(function, x, _dims(x, dims), torch.int64)
    return _as_result(w, found, torch.int64)


@lowers(aten.max.dim, aten.min.dim, weight=7, rereads=True)
def extreme_and_place(w: Lowering, x: Array, dim: int, *_: Any) -> tuple[Array, Array]:
    return extreme(w, x, dim), place_of_extreme(w, x, dim)


@lowers(aten.any, weight=3)
def any_(w: Lowering, x: Array, dims: Any = None, *_: Any) -> Array:
    over = [] if dims == [] else _dims(x, dims)
    truths = cast(x, torch.bool)
    return _as_result(w, _reduce("any", truths, over, torch.bool) if over else truths, w.dtype)


@lowers(aten.cumsum, aten.cumprod, weight=3)
def scan(w: Lowering, x: Array, dim: int, **_: Any) -> Array:
    if x.rank == 0:
        return cast(x, w.dtype)
    dim = axis_of(dim, x.rank)
    wide = torch.float64 if w.dtype.is_floating_point else torch.int64
    x = cast(cast(w.plain(x, dim), w.dtype), wide)
    operator = "sx::plus" if _own_name(w) == "cumsum" else "sx::times"
    text = call(f"sx::scan<{x.cpp_axes(dim)[0]}>", x.text, operator)
    return cast(Array(text, wide, x.axes), w.dtype)


def _centre(w: Lowering, x: Array, dims: list[int]) -> tuple[Array, Array, Array]:
    """Returns the mean, the distances from it, and the sum of their squares."""
    dtype = working_type(x.dtype)
    x = w.named("cells", cast(x, dtype))
    mean = w.named("mean", cast(_total("mean", x, dims, dtype), dtype))
    centred = w.named("centred", formula(f"{x.text} - {mean.text}", dtype, x.axes))
    squares = formula(f"{centred.text} * {centred.text}", dtype, x.axes)
    return mean, centred, cast(_total("sum", squares, dims, dtype), dtype)


@lowers(aten.var.correction, aten.var_mean.correction, weight=6, rereads=True)
def variance(w: Lowering, x: Array, dims: Any = None, correction: Any = None, **_: Any) -> Any:
    dims = _dims(x, dims)
    mean, _centred, squares = _centre(w, x, dims)
    count = w.number(product(x.shape[dim] for dim in dims), mean.dtype)
    less = w.number(1 if correction is None else correction, mean.dtype)
    text = f"{squares.text} / aten::degrees_of_freedom({count}, {less})"
    spread = w.named(w.name, formula(text, mean.dtype, squares.axes))
    both = _as_result(w, spread, w.dtype), _as_result(w, mean, w.dtype)
    return both if _own_name(w) == "var_mean" else both[0]


@lowers(aten.native_layer_norm, weight=7, rereads=True)
def layer_norm(
    w: Lowering, x: Array, row: list[Any], weight: Any, bias: Any, eps: Any
) -> tuple[Array, ...]:
    dims = list(range(x.rank - len(row), x.rank))
    mean, centred, squares = _centre(w, x, dims)
    dtype = mean.dtype
    count = w.number(product(x.shape[dim] for dim in dims), dtype)
    text = f"sx::rsqrt({squares.text} / {count} + {w.number(eps, dtype)})"
    scale = w.named("inverse_deviation", formula(text, dtype, squares.axes))
    text = f"{centred.text} * {scale.text}"
    for operator, part in (("*", weight), ("+", bias)):
        if part is not None:
            text += f" {operator} {cast(w.aligned(part, x.axes), dtype).text}"
    results = formula(text, dtype, x.axes), mean, scale
    examples = w.node.meta["val"]
    return tuple(cast(y, e.dtype) for y, e in zip(results, examples, strict=True))


@lowers(aten._softmax, aten._safe_softmax, aten._log_softmax, weight=7, rereads=True)
def softmax(w: Lowering, x: Array, dim: int, *_: Any, **__: Any) -> Array:
    require(x.rank > 0)
    dim = axis_of(dim, x.rank)
    x = cast(cast(w.plain(x, dim), w.dtype), working_type(w.dtype))
    axis = x.cpp_axes(dim)[0]
    text = {
        "_softmax": f"aten::softmax<{axis}>(g, {x.text})",
        "_safe_softmax": f"sx::softmax<{axis}>({x.text})",
        "_log_softmax": f"sx::log_softmax<{axis}>({x.text})",
    }[_own_name(w)]
    return cast(formula(text, x.dtype, x.axes), w.dtype)
