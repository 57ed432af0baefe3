"""Element types, and numbers of those types, in C++."""

import ctypes
import math

import torch

from sdfgxx_torch.errors import require

_TYPES = {
    torch.bool: "bool",
    torch.uint8: "std::uint8_t",
    torch.int8: "std::int8_t",
    torch.int16: "std::int16_t",
    torch.int32: "std::int32_t",
    torch.int64: "std::int64_t",
    torch.float16: "sx::half",
    torch.bfloat16: "sx::bfloat16",
    torch.float32: "float",
    torch.float64: "double",
}


def cpp_type(dtype: torch.dtype) -> str:
    require(dtype in _TYPES)
    return _TYPES[dtype]


def working_type(dtype: torch.dtype) -> torch.dtype:
    """The type in which PyTorch does the arithmetic."""
    return torch.float32 if dtype in (torch.float16, torch.bfloat16) else dtype


def promoted(dtype: torch.dtype) -> torch.dtype:
    """The type that C++ gives to a sum of two."""
    is_short = not dtype.is_floating_point and dtype.itemsize < 4
    return torch.int32 if is_short else working_type(dtype)


def literal(number: complex, dtype: torch.dtype) -> str:
    """The number as PyTorch would round or wrap it."""
    require(not isinstance(number, complex))
    widest = torch.float64 if isinstance(number, float) else torch.int64
    with torch.utils._python_dispatch._disable_current_modes():
        value = torch.tensor(number, dtype=widest, device="cpu").to(dtype).item()
    if dtype == torch.bool:
        return "true" if value else "false"
    if not dtype.is_floating_point:
        return "INT64_MIN" if value == -(2**63) else str(value)
    if math.isfinite(value):
        return repr(value) if dtype == torch.float64 else _shortest_float(value)
    text = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
    return f"double{{{text}}}" if dtype == torch.float64 else text


def _shortest_float(value: float) -> str:
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next(f"{x!r}f" for x in rounded if ctypes.c_float(x).value == value)
