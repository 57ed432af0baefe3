"""Transposed convolutions and gradients, as ordinary convolutions."""

from typing import Any

import torch
from torch import Tensor

from sdfgxx_torch.lowering.rules import aten


def _per_axis(numbers: Any, kernel: Tensor) -> list[Any]:
    return list(numbers) * (kernel.dim() - 2) if len(numbers) == 1 else list(numbers)


def _convolve(x: Tensor, kernel: Tensor, stride: Any, dilation: Any, groups: Any) -> Tensor:
    zeros = [0] * (kernel.dim() - 2)
    return aten.convolution(x, kernel, None, stride, zeros, dilation, False, zeros, groups)


def _padded(x: Tensor, margins: list[tuple[Any, Any]]) -> Tensor:
    return aten.constant_pad_nd(x, [n for pair in reversed(margins) for n in pair])


def _spread_back(y: Tensor, kernel: Tensor, shape: Any, how: Any, groups: Any) -> Tensor:
    """The transpose of a convolution. `how` has each axis' stride, padding and dilation."""
    spatial = range(2, y.dim())
    margins = []
    for axis, (stride, padding, dilation) in zip(spatial, how, strict=True):
        if stride > 1:
            wide = [*y.shape[:axis], y.shape[axis] * stride, *y.shape[axis + 1 :]]
            y = aten.slice_scatter(y.new_zeros(wide), y, axis, 0, None, stride)
        reach = dilation * (kernel.shape[axis] - 1)
        margins.append((reach - padding, shape[axis] + padding - y.shape[axis]))
    turned = kernel.unflatten(0, (groups, -1)).transpose(1, 2).flatten(0, 1).flip(list(spatial))
    dilations = [dilation for *_, dilation in how]
    return _convolve(_padded(y, margins), turned, [1] * len(how), dilations, groups)


def _correlate(x: Tensor, y: Tensor, kernel: Tensor, how: Any, groups: Any) -> Tensor:
    """The gradient of the kernel that takes `x` to `y`. The batch serves as channels."""
    margins = []
    for axis, (stride, padding, dilation) in enumerate(how, 2):
        used = stride * (y.shape[axis] - 1) + dilation * (kernel.shape[axis] - 1) + 1
        margins.append((padding, used - padding - x.shape[axis]))
    batches = _padded(x, margins).unflatten(1, (groups, -1)).movedim(2, 0).transpose(1, 2)
    strides, _, dilations = zip(*how, strict=True)
    sums = _convolve(batches.flatten(1, 2), y.transpose(0, 1), dilations, strides, groups)
    return sums.transpose(0, 1)


def _like(x: Tensor, model: Tensor) -> Tensor:
    """With the strides that PyTorch's own kernel would give."""
    return x.contiguous(memory_format=torch._prims_common.suggest_memory_format(model))


def transposed(x: Tensor, kernel: Tensor, bias: Any, *settings: Any) -> Any:
    stride, padding, dilation, is_transposed, extra, groups = settings
    if not is_transposed:
        return NotImplemented
    how = list(zip(*(_per_axis(n, kernel) for n in (stride, padding, dilation)), strict=True))
    shape = [*x.shape[:2]] + [
        (x.shape[axis] - 1) * s - 2 * p + d * (kernel.shape[axis] - 1) + more + 1
        for axis, ((s, p, d), more) in enumerate(zip(how, _per_axis(extra, kernel), strict=True), 2)
    ]
    y = _spread_back(x, kernel, shape, how, groups)
    return _like(y if bias is None else y + bias.view(-1, *[1] * len(how)), x)


def backward(d_y: Tensor, x: Tensor, kernel: Tensor, _: Any, *settings: Any) -> Any:
    stride, padding, dilation, is_transposed, _extra, groups, wanted = settings
    how = list(zip(*(_per_axis(n, kernel) for n in (stride, padding, dilation)), strict=True))
    d_x = d_kernel = d_bias = None
    if wanted[0] and is_transposed:
        margins = [
            (p, s * (x.shape[a] - 1) + d * (kernel.shape[a] - 1) + 1 - p - d_y.shape[a])
            for a, (s, p, d) in enumerate(how, 2)
        ]
        d_x = _like(_convolve(_padded(d_y, margins), kernel, stride, dilation, groups), x)
    elif wanted[0]:
        d_x = _like(_spread_back(d_y, kernel, x.shape, how, groups), x)
    if wanted[1]:
        wide, narrow = (d_y, x) if is_transposed else (x, d_y)
        d_kernel = _like(_correlate(wide, narrow, kernel, how, groups), kernel)
    if wanted[2]:
        d_bias = d_y.sum([0, *range(2, d_y.dim())])
    return d_x, d_kernel, d_bias
