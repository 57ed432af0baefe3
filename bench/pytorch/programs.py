"""Calls the programs of the libraries that are built from this folder."""

import ctypes
from collections.abc import Callable, Sequence
from pathlib import Path

import torch


class Array(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("extents", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
    ]


def describe(tensors: Sequence[torch.Tensor]) -> ctypes.Array[Array]:
    arrays = (Array * len(tensors))()
    for position, tensor in enumerate(tensors):
        numbers = ctypes.c_int64 * tensor.dim()
        extents, strides = numbers(*tensor.shape), numbers(*tensor.stride())
        arrays[position] = Array(tensor.data_ptr(), extents, strides)
    return arrays


class Programs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def load(self, library: str) -> ctypes.CDLL:
        return ctypes.CDLL(str(self.folder / f"libtimed_{library}.so"))

    def bind(
        self, library: str, name: str, *tensors: torch.Tensor
    ) -> Callable[[], torch.Tensor]:
        """A call of the program. Its result is the last of the tensors."""
        program = self.load(library)[f"run_{name}"]
        program.restype = ctypes.c_char_p
        arrays = describe(tensors)

        def call() -> torch.Tensor:
            if error := program(arrays):
                raise RuntimeError(error.decode())
            return tensors[-1]

        return call

    def workspace_of_attention(self, library: str, *tensors: torch.Tensor) -> int:
        measure = self.load(library).workspace_of_attention
        measure.restype = ctypes.c_size_t
        return int(measure(describe(tensors)))
