"""Sizes, which are formulas of PyTorch's symbols."""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import sympy
import torch

from sdfgxx_torch.errors import Unsupported

Size = Any  # A sympy expression.
Shape = tuple[Size, ...]

ONE = sympy.Integer(1)
_FUNCTIONS = {
    "FloorDiv": "sx::floor_div",
    "CleanDiv": "sx::floor_div",
    "Mod": "sx::mod",
    "PythonMod": "sx::mod",
    "Max": "sx::max",
    "Min": "sx::min",
}


def size_of(value: Any) -> Size:
    return value.node.expr if isinstance(value, torch.SymInt) else sympy.sympify(value)


def shape_of(tensor: torch.Tensor) -> Shape:
    return tuple(size_of(extent) for extent in tensor.shape)


def strides_of(tensor: torch.Tensor) -> Shape:
    return tuple(size_of(stride) for stride in tensor.stride())


def product(sizes: Iterable[Size]) -> Size:
    return sympy.Mul(*sizes)


def are_equal(a: Size, b: Size) -> bool:
    return bool(a == b or sympy.expand(a - b) == 0)


def exact_quotient(a: Size, b: Size) -> Size | None:
    quotient = sympy.cancel(a / b)
    return quotient if sympy.denom(quotient) == 1 else None


def sample(size: Size) -> int:
    """Its value where all symbols are large. That ranks sizes as the real ones do."""
    return int(size.subs(dict.fromkeys(size.free_symbols, 1009)))


def evaluator(sizes: Sequence[Size], symbols: Sequence[Size], kind: type = int) -> Any:
    """From the values of the symbols to those of the sizes. It remembers, since sympy is slow."""

    @functools.lru_cache(maxsize=256)
    def evaluate(*values: Any) -> tuple[Any, ...]:
        known = dict(zip(symbols, values, strict=True))
        return tuple(kind(size.subs(known)) for size in sizes)

    return evaluate


def fills_its_storage(tensor: torch.Tensor) -> bool:
    shape, strides = ([sample(n) for n in f(tensor)] for f in (shape_of, strides_of))
    last = sum((n - 1) * stride for n, stride in zip(shape, strides, strict=True))
    is_packed = any(n <= 0 for n in shape) or last + 1 == math.prod(shape)
    return is_packed and size_of(tensor.storage_offset()) == 0


def memory_order(tensor: torch.Tensor) -> tuple[int, ...]:
    """The axes from the outermost in memory to the innermost."""
    shape = shape_of(tensor)
    strides = [sample(stride) for stride in strides_of(tensor)]
    movable = [a for a in range(len(shape)) if shape[a] != 1 and strides[a] != 0]
    ranked = iter(sorted(movable, key=lambda axis: -strides[axis]))
    return tuple(next(ranked) if a in movable else a for a in range(len(shape)))


def to_cpp(size: Size, name_of: Callable[[Size], str]) -> str:
    def factor(part: Size) -> str:
        text = to_cpp(part, name_of)
        return f"({text})" if part.is_Add else text

    if size.is_Integer:
        return str(size)
    if size.is_Symbol:
        return name_of(size)
    if size.is_Add or size.is_Mul:
        # Sorted by our own names, since PyTorch's differ from model to model.
        parts = sorted((bool(p.is_Integer) == size.is_Add, factor(p)) for p in size.args)
        text = (" + " if size.is_Add else " * ").join(text for _, text in parts)
        return text.replace("+ -", "- ")
    if size.is_Relational:
        return f"{to_cpp(size.lhs, name_of)} {size.rel_op} {to_cpp(size.rhs, name_of)}"
    if isinstance(size, sympy.And | sympy.Or):
        joint = " && " if isinstance(size, sympy.And) else " || "
        return f"({joint.join(to_cpp(part, name_of) for part in size.args)})"
    if size.is_Pow and size.exp.is_Integer and size.exp > 0:
        return " * ".join([factor(size.base)] * int(size.exp))
    if type(size).__name__ not in _FUNCTIONS:
        raise Unsupported
    text, *others = (to_cpp(part, name_of) for part in size.args)
    for other in others:
        text = f"{_FUNCTIONS[type(size).__name__]}({text}, {other})"
    return text
