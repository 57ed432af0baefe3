"""Operators that are spelled in simpler ones before any C++ is written."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

from torch import Tensor
from torch._decomp import core_aten_decompositions, get_decompositions

from sdfgxx_torch.decompositions import attention, convolution
from sdfgxx_torch.lowering.rules import RULES, aten

_BEYOND_CORE = """
    _native_batch_norm_legit _native_batch_norm_legit_functional
    _native_batch_norm_legit_no_training _batch_norm_no_update
    _batch_norm_with_update_functional native_batch_norm native_batch_norm_backward
    batch_norm_backward native_group_norm elu hardtanh leaky_relu
    reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d
    replication_pad2d replication_pad3d upsample_bilinear2d upsample_nearest2d
    adaptive_max_pool2d linalg_vector_norm arange
""".split()


def _split(x: Tensor, sizes: list[Any], dim: int = 0) -> list[Tensor]:
    starts = itertools.accumulate(sizes, initial=0)
    return [aten.slice(x, dim, start, start + n) for start, n in zip(starts, sizes, strict=False)]


_OWN = {
    aten.split_with_sizes.default: _split,
    aten.convolution.default: convolution.transposed,
    aten.convolution_backward.default: convolution.backward,
    aten._scaled_dot_product_flash_attention_for_cpu_backward.default: attention.backward,
    aten._native_multi_head_attention.default: attention.multi_head,
    aten._transformer_encoder_layer_fwd.default: attention.encoder_layer,
}


@functools.cache
def decompositions() -> dict[Any, Callable[..., Any]]:
    table = dict(core_aten_decompositions())
    table |= get_decompositions([getattr(aten, name) for name in _BEYOND_CORE])
    # As one operator, dropout draws the numbers that it draws in eager mode.
    whole = {*RULES, aten.native_dropout}
    kept = {
        target: spelling
        for target, spelling in table.items()
        if target not in whole and getattr(target, "overloadpacket", None) not in whole
    }
    return kept | _OWN
