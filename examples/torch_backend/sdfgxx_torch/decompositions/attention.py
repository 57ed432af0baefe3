"""The gradient of attention, and the fused layers that PyTorch infers with."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from sdfgxx_torch.lowering.rules import aten

_HIDES_KEYS = 1  # The type of a mask that has a row for each item of the batch.


def backward(
    d_out: Tensor,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    out: Tensor,
    _log_of_sums: Tensor,
    dropout_p: float,
    is_causal: bool,
    attn_mask: Tensor | None = None,
    scale: Any = None,
) -> Any:
    if dropout_p != 0:
        return NotImplemented
    dtype, heads = q.dtype, k.shape[1]
    working = torch.promote_types(dtype, torch.float32)
    d_out, q, k, v, out = (x.to(working) for x in (d_out, q, k, v, out))
    k, v = (x.repeat_interleave(q.shape[1] // heads, 1) for x in (k, v))
    scale = 1 / math.sqrt(q.shape[-1]) if scale is None else scale
    scores = q @ k.mT * scale
    if attn_mask is not None:
        scores = scores + attn_mask
    if is_causal:
        is_seen = torch.arange(k.shape[2]) <= torch.arange(q.shape[2])[:, None]
        scores = torch.where(is_seen, scores, -math.inf)
    weights = aten._safe_softmax(scores, -1)
    d_scores = weights * (d_out @ v.mT - (d_out * out).sum(-1, keepdim=True)) * scale
    d_k, d_v = d_scores.mT @ q, weights.mT @ d_out
    if heads != q.shape[1]:
        d_k, d_v = (x.unflatten(1, (heads, -1)).sum(2) for x in (d_k, d_v))
    # PyTorch's kernel stores each with its positions outside its heads.
    gradients = d_scores @ k, d_k, d_v
    return tuple(x.to(dtype).transpose(1, 2).contiguous().transpose(1, 2) for x in gradients)


def multi_head(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    mask: Tensor | None = None,
    wants_weights: bool = True,
    averages_weights: bool = True,
    mask_type: int | None = None,
) -> Any:
    if query is key is value:
        parts = F.linear(query, in_weight, in_bias).chunk(3, -1)
    else:
        parts = map(F.linear, (query, key, value), in_weight.chunk(3), in_bias.chunk(3))
    q, k, v = (part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in parts)
    if mask is None and not wants_weights:
        mixed = aten._scaled_dot_product_flash_attention_for_cpu(q, k, v)[0]
        weights = query.new_empty(0)
    else:
        scores = q @ k.mT * q.shape[-1] ** -0.5
        if mask is not None:
            hides = mask[:, None, None] if mask_type == _HIDES_KEYS else mask
            scores = scores.masked_fill(hides != 0, -math.inf)
        weights = scores.softmax(-1)
        mixed = weights @ v
        weights = weights.mean(1) if averages_weights else weights
    return F.linear(mixed.transpose(1, 2).flatten(2), out_weight, out_bias), weights


def encoder_layer(x: Tensor, *rest: Any) -> Tensor:
    attending: tuple[int, int, Tensor, Tensor, Tensor, Tensor] = rest[:6]
    uses_gelu, norms_first, eps = rest[6:9]
    norm_1, norm_2, widening, narrowing = (rest[at : at + 2] for at in range(9, 17, 2))
    mask, mask_type = (*rest[17:], None, None)[:2]

    def attend(y: Tensor) -> Tensor:
        return multi_head(y, y, y, *attending, mask, False, False, mask_type)[0]

    def feed_forward(y: Tensor) -> Tensor:
        return F.linear((F.gelu if uses_gelu else F.relu)(F.linear(y, *widening)), *narrowing)

    for layer, norm in ((attend, norm_1), (feed_forward, norm_2)):
        if norms_first:
            x = x + layer(F.layer_norm(x, x.shape[-1:], *norm, eps))
        else:
            x = F.layer_norm(x + layer(x), x.shape[-1:], *norm, eps)
    return x
