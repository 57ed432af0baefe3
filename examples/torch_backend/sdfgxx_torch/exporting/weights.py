"""Writes safetensors, with a CRC-32 of each tensor among the metadata."""

import ctypes
import json
import zlib
from typing import Any, BinaryIO

import torch

FORMAT = "1"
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


def _bytes_of(tensor: torch.Tensor) -> bytes:
    packed = tensor.detach().contiguous()
    return ctypes.string_at(packed.data_ptr(), packed.nbytes) if packed.nbytes else b""


def write_weights(file: BinaryIO, tensors: dict[str, torch.Tensor]) -> None:
    # The widest first, so that each is aligned.
    names = sorted(tensors, key=lambda name: -tensors[name].element_size())
    sums = {f"crc32 {name}": str(zlib.crc32(_bytes_of(tensors[name]))) for name in names}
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
        file.write(_bytes_of(tensors[name]))
