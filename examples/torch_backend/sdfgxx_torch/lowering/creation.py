"""Tensors that are made from numbers. They are formulas too cheap to store."""

from typing import Any

import torch

from sdfgxx_torch.lowering.rules import Lowering, aten, lowers
from sdfgxx_torch.source.array import Array, plain_axes
from sdfgxx_torch.source.elements import cpp_type
from sdfgxx_torch.source.syntax import call


def _filled(w: Lowering, value: Any) -> Array:
    function = f"aten::full<{cpp_type(w.dtype)}>"
    text = call(function, "g", w.number(value, w.dtype), *w.sizes(w.shape))
    return Array(text, w.dtype, plain_axes(w.shape))


@lowers(aten.full.default, aten.full_like, aten.fill.Scalar, weight=0)
def full(w: Lowering, _: Any, value: Any, **__: Any) -> Array:
    return _filled(w, value)


@lowers(aten.scalar_tensor, weight=0)
def scalar_tensor(w: Lowering, value: Any, **_: Any) -> Array:
    return _filled(w, value)


@lowers(aten.empty.memory_format, aten.empty_permuted, aten.empty_like, weight=0)
@lowers(aten.empty_strided, aten.new_empty_strided, weight=0)
def empty(w: Lowering, *_: Any, **__: Any) -> Array:
    return _filled(w, 0)


@lowers(aten.arange.start_step, weight=0)
def arange(w: Lowering, start: Any, _: Any, step: Any = 1, **__: Any) -> Array:
    wide = torch.float64 if w.dtype.is_floating_point else torch.int64
    text = call("aten::iota", "g", w.size(w.shape[0]))
    if step != 1 or wide != torch.int64:
        text = f"{text} * {w.number(step, wide)}"
    if start != 0:
        text = f"{w.number(start, wide)} + {text}"
    if w.dtype != wide:
        text = call(f"sx::cast<{cpp_type(w.dtype)}>", text)
    return Array(w.bind(w.name, text), w.dtype, plain_axes(w.shape))
