"""Writes safetensors, with a CRC-32 of each tensor among the metadata."""

import ctypes
import functools
import json
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

import torch

FORMAT = "1"
_CHUNK = 1 << 24  # `string_at` takes the length as a C int.
TYPE_NAMES = {
    torch.bool: "BOOL",
    torch.uint8: "U8",
    torch.int8: "I8",
    torch.int16: "I16",
    torch.int32: "I32",
    torch.int64: "I64",
    torch.float16: "F16",
    torch.bfloat16: "BF16",
    torch.float32: "F32",
    torch.float64: "F64",
}


def as_json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _chunks_of(tensor: torch.Tensor) -> Iterator[bytes]:
    packed = tensor.detach().contiguous()
    for start in range(0, packed.nbytes, _CHUNK):
        yield ctypes.string_at(packed.data_ptr() + start, min(_CHUNK, packed.nbytes - start))


def _crc32_of(tensor: torch.Tensor) -> int:
    return functools.reduce(lambda total, chunk: zlib.crc32(chunk, total), _chunks_of(tensor), 0)


def write_weights(file: BinaryIO, tensors: dict[str, torch.Tensor]) -> None:
    # The widest first, so that each is aligned.
    names = sorted(tensors, key=lambda name: -tensors[name].element_size())
    sums = {f"crc32 {name}": str(_crc32_of(tensors[name])) for name in names}
    index: dict[str, Any] = {"__metadata__": {"format": "pt", "sdfgxx": FORMAT, **sums}}
    end = 0
    for name in names:
        x = tensors[name]
        begin, end = end, end + x.nbytes
        index[name] = {"dtype": TYPE_NAMES[x.dtype], "shape": x.shape, "data_offsets": [begin, end]}
    text = as_json(index)
    text += b" " * (-len(text) % 8)
    file.write(len(text).to_bytes(8, "little") + text)
    for name in names:
        file.writelines(_chunks_of(tensors[name]))
