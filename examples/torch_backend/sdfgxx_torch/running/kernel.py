"""Calls a compiled program on tensors, where they are."""

import ctypes
import struct
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from sdfgxx_torch.graphs.program import Program
from sdfgxx_torch.running.compiler import Source
from sdfgxx_torch.source.array import MAX_RANK
from sdfgxx_torch.source.sizes import evaluator
from sdfgxx_torch.source.syntax import listed, wrapped

_WORDS = 1 + 2 * MAX_RANK  # Of an `argument` in entry.hpp.


def source_of(program: Program, title: str, target: str) -> Source:
    headers = ["sdfgxx/mpi"] if program.groups else []
    headers += [f"sdfgxx_torch/{name}" for name in ("aten", "entry", "pooling")]
    includes = "".join(f"#include <{header}.hpp>\n" for header in headers)
    call = f"sdfgxx_torch::call<{listed([title, f'sx::{target}', *program.parameter_types()])}>"
    text = f"""{includes}
namespace sx = sdfgxx;
namespace aten = sdfgxx_torch::aten;

namespace {{

{program.definition(title)}
}}  // namespace

extern "C" [[gnu::visibility("default")]] const char* run(const sdfgxx_torch::argument* arguments, int threads) {{
{wrapped(f"  return {call}(arguments, threads);")}
}}
"""
    return Source(text, uses_mpi=bool(program.groups))


class Kernel:
    def __init__(self, program: Program, library: Path, communicator: Callable[[str], int]) -> None:
        self._run = ctypes.CDLL(str(library)).run
        self._run.argtypes = ctypes.c_void_p, ctypes.c_int
        self._run.restype = ctypes.c_char_p
        self._groups, self._communicator = program.groups, communicator
        self._numbers = len(program.numbers)
        self._outputs = list(program.outputs.values())
        self._tensors = [*program.inputs.values(), *self._outputs]
        strides = (n for tensor in self._outputs for n in tensor.strides)
        needed = {*program.symbols, *(s for n in strides for s in n.free_symbols)}
        self.symbols = sorted(needed, key=str)  # A call takes their values first.
        self._passed = [self.symbols.index(s) for s in program.passed_symbols]
        self._layouts = [
            (evaluator(t.shape, self.symbols), evaluator(t.strides, self.symbols), t.dtype)
            for t in self._outputs
        ]

    def __call__(self, sizes: tuple[int, ...], *operands: Any) -> list[torch.Tensor]:
        results = [
            torch.empty_strided(shape(*sizes), strides(*sizes), dtype=dtype, device="cpu")
            for shape, strides, dtype in self._layouts
        ]
        scalars = [sizes[position] for position in self._passed]
        scalars += [_bits_of(number) for number in operands[: self._numbers]]
        words = _packed(scalars)
        for x, declared in zip([*operands[self._numbers :], *results], self._tensors, strict=True):
            words += _described(x, declared)
        words += _packed([self._communicator(group) for group in self._groups])
        arguments = array("q", words)
        if failure := self._run(arguments.buffer_info()[0], torch.get_num_threads()):
            raise RuntimeError(failure.decode(errors="replace"))
        return results


def _bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def _packed(scalars: list[int]) -> list[int]:
    return [word for scalar in scalars for word in (scalar, *[0] * (_WORDS - 1))]


def _described(x: torch.Tensor, declared: Any) -> list[int]:
    shape, strides, order = x.shape, x.stride(), declared.order
    if x.dtype != declared.dtype or len(shape) != len(order):
        raise RuntimeError(f"sdfgxx: '{declared.name}' has another type or rank than was traced")
    spare = [0] * (MAX_RANK - len(order))
    return [x.data_ptr(), *[shape[a] for a in order], *spare, *[strides[a] for a in order], *spare]
