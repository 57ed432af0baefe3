"""Operators that work cell by cell, with PyTorch's promotion of types."""

import re
from typing import Any

import torch
from torch._prims_common import ELEMENTWISE_TYPE_PROMOTION_KIND, elementwise_dtypes

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.rules import Lowering, aten, lowers
from sdfgxx_torch.source.array import Array, common_axes
from sdfgxx_torch.source.elements import cpp_type, promoted, working_type
from sdfgxx_torch.source.syntax import bare
from sdfgxx_torch.source.writer import cast

prims = torch.ops.prims

_SAME_NAME = "sqrt rsqrt exp expm1 log log1p sin cos tan tanh erf".split()
_FROM_CMATH = "asin acos atan sinh cosh asinh acosh atanh erfc lgamma exp2 log2 log10"
_ARITHMETIC = {
    **{name: f"sx::{name}({{0}})" for name in _SAME_NAME},
    **{
        name: f"sx::tasklet([](auto X) {{{{ return std::{name}(X); }}}}, {{0}})"
        for name in _FROM_CMATH.split()
    },
    "abs": "sx::abs({0})",
    "atan2": "sx::atan2({0}, {1})",
    "bitwise_and": "{0} & {1}",
    "bitwise_or": "{0} | {1}",
    "bitwise_xor": "{0} ^ {1}",
    "copysign": "sx::copysign({0}, {1})",
    "floor_divide": "sx::floor_div({0}, {1})",
    "fmax": "sx::select({0} < {1} || {0} != {0}, {1}, {0})",
    "fmin": "sx::select({1} < {0} || {0} != {0}, {1}, {0})",
    "maximum": "sx::max({0}, {1})",
    "minimum": "sx::min({0}, {1})",
    "mul": "{0} * {1}",
    "neg": "-{0}",
    "reciprocal": "1 / {0}",
    "relu": "sx::relu({0})",
    "remainder": "sx::mod({0}, {1})",
    "sigmoid": "1 / (1 + sx::exp(-{0}))",
    "sign": "aten::sign({0})",
}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_LOGIC = {"and": "{0} && {1}", "or": "{0} || {1}", "xor": "{0} != {1}", "not": "!{0}"}
_ROUNDING = {
    aten.floor: "sx::floor({0})",
    aten.ceil: "sx::ceil({0})",
    aten.round.default: "sx::round({0})",
    aten.trunc: "aten::trunc({0})",
}
_POWERS: dict[float, str] = {
    0.5: "sx::sqrt({0})",
    -0.5: "sx::rsqrt({0})",
    -1: "1 / {0}",
    -2: "1 / ({0} * {0})",
    **{n: " * ".join(["{0}"] * n) for n in (1, 2, 3)},
}


def combine(
    w: Lowering, form: str, operands: list[tuple[Any, torch.dtype]], gives: torch.dtype
) -> Array:
    """Fills the form with the operands, each converted to its type."""
    arrays = [x for x, _ in operands if isinstance(x, Array)]
    require(arrays)
    axes = common_axes(arrays, w.shape)
    texts = []
    for x, dtype in operands:
        is_array = isinstance(x, Array)
        text = cast(w.aligned(x, axes), dtype).text if is_array else w.number(x, dtype)
        texts.append(text)
    # A whole argument of a function needs no parentheses of its own.
    form = re.sub(r"(\(|, )\{(\d)\}(?=[,)])", lambda m: f"{m[1]}{{{int(m[2]) + len(texts)}}}", form)
    text = form.format(*texts, *map(bare, texts))
    return cast(Array(text, gives, axes, is_formula=True), w.dtype)


def arithmetic(w: Lowering, form: str, *operands: Any) -> Array:
    dtype = working_type(w.dtype)
    return combine(w, form, [(x, dtype) for x in operands], promoted(dtype))


def _comparison(w: Lowering, form: str, *operands: Any) -> Array:
    examples = torch.fx.node.map_arg(w.node.args, lambda node: node.meta["val"])
    kind = ELEMENTWISE_TYPE_PROMOTION_KIND.DEFAULT
    _, dtype = elementwise_dtypes(*examples, type_promotion_kind=kind)
    return combine(w, form, [(x, dtype) for x in operands], torch.bool)


def _logic(w: Lowering, form: str, *operands: Any) -> Array:
    return combine(w, form, [(x, torch.bool) for x in operands], torch.bool)


def _rounding(w: Lowering, form: str, x: Array) -> Array:
    return arithmetic(w, form, x) if x.dtype.is_floating_point else x


def _register(target: Any, write: Any, form: str) -> None:
    lowers(target)(lambda w, *operands: write(w, form, *operands))


for _name, _form in _ARITHMETIC.items():
    _register(getattr(aten, _name), arithmetic, _form)
for _name, _form in _COMPARISONS.items():
    _register(getattr(aten, _name), _comparison, f"{{0}} {_form} {{1}}")
for _name, _form in _LOGIC.items():
    _register(getattr(aten, f"logical_{_name}"), _logic, _form)
for _target, _form in _ROUNDING.items():
    _register(_target, _rounding, _form)
_register(aten.isnan, _comparison, "{0} != {0}")


@lowers(aten.isinf)
def isinf(w: Lowering, x: Array) -> Array:
    dtype = working_type(x.dtype) if x.dtype.is_floating_point else torch.float32
    return combine(w, "sx::abs({0}) == INFINITY", [(x, dtype)], torch.bool)


@lowers(aten.add, aten.sub)
def add(w: Lowering, a: Any, b: Any, alpha: Any = 1) -> Array:
    form = "{0} + {1}" if w.node.target.overloadpacket == aten.add else "{0} - {1}"
    return arithmetic(w, form if alpha == 1 else form + " * {2}", a, b, alpha)


@lowers(aten.div, aten.true_divide)
def div(w: Lowering, a: Any, b: Any, rounding_mode: str | None = None) -> Array:
    if rounding_mode == "floor":
        return arithmetic(w, "sx::floor_div({0}, {1})", a, b)
    truncates = rounding_mode == "trunc" and w.dtype.is_floating_point
    return arithmetic(w, "aten::trunc({0} / {1})" if truncates else "{0} / {1}", a, b)


@lowers(aten.fmod)
def fmod(w: Lowering, a: Any, b: Any) -> Array:
    form = "aten::fmod({0}, {1})" if w.dtype.is_floating_point else "{0} % {1}"
    return arithmetic(w, form, a, b)


@lowers(aten.pow)
def power(w: Lowering, base: Any, exponent: Any) -> Array:
    is_literal = isinstance(exponent, int | float)
    if w.dtype.is_floating_point:
        form = _POWERS.get(exponent) if is_literal else None
        return arithmetic(w, form or "sx::pow({0}, {1})", base, exponent)
    require(is_literal and 1 <= exponent <= 16)
    return arithmetic(w, " * ".join(["{0}"] * exponent), base)


@lowers(aten.clamp)
def clamp(w: Lowering, x: Array, min: Any = None, max: Any = None) -> Array:
    form = "{0}" if min is None else "sx::max({0}, {1})"
    form = form if max is None else f"sx::min({form}, {{2}})"
    return arithmetic(w, form, x, 0 if min is None else min, 0 if max is None else max)


@lowers(aten.bitwise_not)
def bitwise_not(w: Lowering, x: Array) -> Array:
    return _logic(w, "!{0}", x) if x.dtype == torch.bool else arithmetic(w, "~{0}", x)


@lowers(aten.bitwise_left_shift, aten.__lshift__)
def shift_left(w: Lowering, x: Any, count: Any) -> Array:
    return arithmetic(w, f"aten::shift_left<{cpp_type(w.dtype)}>({{0}}, {{1}})", x, count)


@lowers(aten.bitwise_right_shift, aten.__rshift__)
def shift_right(w: Lowering, x: Any, count: Any) -> Array:
    return arithmetic(w, f"aten::shift_right<{cpp_type(w.dtype)}>({{0}}, {{1}})", x, count)


@lowers(aten.gelu, weight=2)
def gelu(w: Lowering, x: Array, approximate: str = "none") -> Array:
    is_exact = approximate == "none"
    return arithmetic(w, "sx::gelu({0})" if is_exact else "aten::tanh_gelu({0})", x)


@lowers(aten.where.self)
def where(w: Lowering, condition: Array, a: Any, b: Any) -> Array:
    operands = [(condition, torch.bool), (a, w.dtype), (b, w.dtype)]
    return combine(w, "sx::select({0}, {1}, {2})", operands, promoted(w.dtype))


@lowers(aten._to_copy, aten.clone, aten.lift_fresh_copy, prims.convert_element_type)
def convert(w: Lowering, x: Array, *_: Any, **__: Any) -> Array:
    return cast(x, w.dtype)
