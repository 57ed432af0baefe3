"""Matrix products, convolutions and attention."""

from string import ascii_lowercase
from typing import Any

import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.elementwise import arithmetic
from sdfgxx_torch.lowering.rules import Lowering, aten, lowers
from sdfgxx_torch.source.array import Array, plain_axes
from sdfgxx_torch.source.elements import cpp_type, working_type
from sdfgxx_torch.source.sizes import product
from sdfgxx_torch.source.syntax import call, listed
from sdfgxx_torch.source.writer import cast

_MOST_AXES_IN_ONE = 2  # So that no operand or result has more than six.


def _sum_type(dtype: torch.dtype) -> torch.dtype:
    return working_type(dtype) if dtype.is_floating_point else torch.int64


def _product(w: Lowering, a: Array, b: Array) -> Array:
    """Of two matrices, or two batches of them."""

    def finest(*groups: Any) -> Any:
        fitting = [group for group in groups if len(group) <= _MOST_AXES_IN_ONE]
        return max(fitting, key=len, default=(product(groups[0]),))

    batch = tuple(finest(x, y) for x, y in zip(a.axes[:-2], b.axes[:-2], strict=True))
    rows, columns = finest(a.axes[-2]), finest(b.axes[-1])
    depth = finest(a.axes[-1], b.axes[-2])
    left = w.regrouped(a, (*batch, rows, depth)).text
    right = w.regrouped(b, (*batch, depth, columns)).text
    function = "sx::matmul"
    if len(depth) > 1 or len(columns) > 1 or (batch and len(rows) > 1):
        letters = iter(ascii_lowercase)
        groups = (batch[0] if batch else (), rows, depth, columns)
        h, i, k, j = ("".join(next(letters) for _ in group) for group in groups)
        function = f'sx::einsum<"{h}{i}{k},{h}{k}{j}->{h}{i}{j}">'
    return Array(call(function, left, right), _sum_type(a.dtype), (*batch, rows, columns))


@lowers(aten.mm.default, aten.bmm.default, weight=10, rereads=True)
def mm(w: Lowering, a: Array, b: Array) -> Array:
    return cast(_product(w, a, b), w.dtype)


@lowers(aten.addmm.default, weight=11, rereads=True)
def addmm(w: Lowering, bias: Array, a: Array, b: Array, beta: Any = 1, alpha: Any = 1) -> Array:
    form = "{0}" if alpha == 1 else "{0} * {2}"
    if beta != 0:  # Otherwise not even a NaN in the bias counts.
        form += " + {1}" if beta == 1 else " + {1} * {3}"
    return arithmetic(w, form, _product(w, a, b), bias, alpha, beta)


def per_axis(numbers: Any) -> str:
    require(all(isinstance(n, int) for n in numbers))
    return str(numbers[0]) if len(set(numbers)) == 1 else f"{{{listed(numbers)}}}"


@lowers(aten.convolution, weight=14, rereads=True)
def convolution(
    w: Lowering,
    x: Array,
    kernel: Array,
    bias: Array | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    _: list[int],
    groups: Any,
) -> Array:
    require(not transposed)  # A decomposition has turned those round.
    settings = [
        ("stride", per_axis(stride), "1"),
        ("padding", per_axis(padding), "0"),
        ("dilation", per_axis(dilation), "1"),
        ("groups", w.size(groups), "1"),
    ]
    options = listed(f".{key} = {text}" for key, text, usual in settings if text != usual)
    operands = [w.plain(y).text for y in (x, kernel, bias) if y is not None]
    text = call("sx::conv", *operands, *([f"{{{options}}}"] if options else []))
    sums = Array(text, _sum_type(x.dtype), plain_axes(w.shape), bias is not None)
    return cast(sums, w.dtype)


@lowers(aten._scaled_dot_product_flash_attention_for_cpu, weight=25, rereads=True)
def attention(
    w: Lowering,
    q: Array,
    k: Array,
    v: Array,
    dropout_p: float = 0,
    is_causal: bool = False,
    attn_mask: Array | None = None,
    scale: Any = None,
) -> tuple[Array, None]:
    # The backward form is decomposed so that it needs no log of the sums.
    require(dropout_p == 0 and not w.wants(1))
    operands = [w.plain(x).text for x in (q, k, v)]
    options = [".causal = true"] if is_causal else []
    if scale is not None:
        options.append(f".scale = {w.number(scale, torch.float64)}")
    if attn_mask is None:
        text = call("sx::attention", *operands, f"{{{listed(options)}}}")
    else:
        require(not is_causal and q.shape[-3] == k.shape[-3])
        dtype = working_type(w.dtype)
        factor = w.number(scale, dtype) if scale is not None else None
        factor = factor or f"aten::usual_scale<{cpp_type(dtype)}>({w.size(q.shape[-1])})"
        text = call("aten::attention", *operands, w.plain(attn_mask).text, factor)
    result = Array(text, working_type(w.dtype), plain_axes(w.shape))
    return cast(result, w.dtype), None
