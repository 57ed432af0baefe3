"""The problems, each with sdfgxx's solution and PyTorch's."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from programs import Programs
from torch.nn.functional import conv2d, layer_norm, scaled_dot_product_attention

Solution = Callable[[], torch.Tensor]


@dataclass
class Case:
    ours: Solution
    peer: Solution
    target: float | None  # The least speed-up over the peer.
    # Other programs to time it against, with the least speed-up over each.
    others: dict[str, tuple[Solution, float]] = field(default_factory=dict)


def poisoned(like: torch.Tensor) -> torch.Tensor:
    return torch.full_like(like, float("nan"))


def heads(count: int, queries: int, keys: int) -> list[torch.Tensor]:
    return [torch.randn(1, count, length, 64) for length in (queries, keys, keys)]


def attention(programs: Programs) -> Case:
    q, k, v = heads(8, 2048, 2048)
    ours = programs.bind("attention", "attention", q, k, v, poisoned(q))
    return Case(ours, lambda: scaled_dot_product_attention(q, k, v), 1.1)


def attention_causal(programs: Programs) -> Case:
    q, k, v = heads(8, 2048, 2048)
    ours = programs.bind("attention", "causal", q, k, v, poisoned(q))
    return Case(
        ours, lambda: scaled_dot_product_attention(q, k, v, is_causal=True), 1.1
    )


def attention_bias(programs: Programs) -> Case:
    q, k, v = heads(8, 2048, 2048)
    slopes = 0.5 ** torch.arange(1.0, 9.0)
    positions = torch.arange(2048.0)
    bias = -slopes.view(1, 8, 1, 1) * (positions[:, None] - positions).abs()
    ours = programs.bind("attention", "position_bias", q, k, v, slopes, poisoned(q))
    unbiased = programs.bind("attention", "attention", q, k, v, poisoned(q))
    others = {"no bias": (unbiased, 1 / 1.15)}
    return Case(ours, lambda: scaled_dot_product_attention(q, k, v, bias), None, others)


def attention_gradient(program: str) -> Callable[[Programs], Case]:
    def case(programs: Programs) -> Case:
        with torch.inference_mode(False):
            inputs = [x.requires_grad_() for x in heads(8, 2048, 2048)]
            seed = torch.randn_like(inputs[0])
        slopes = [poisoned(x) for x in inputs]
        run = programs.bind(
            "gradients", program, *inputs, poisoned(seed), seed, *slopes
        )

        def ours() -> torch.Tensor:
            run()
            return torch.cat(slopes)

        def peer() -> torch.Tensor:
            with torch.inference_mode(False):
                out = scaled_dot_product_attention(
                    *inputs, is_causal=program == "causal"
                )
                return torch.cat(torch.autograd.grad(out, inputs, seed))

        return Case(ours, peer, 0.9)

    return case


def decoding(count: int, keys: int) -> Callable[[Programs], Case]:
    def case(programs: Programs) -> Case:
        q, k, v = heads(count, 1, keys)
        ours = programs.bind("attention", "attention", q, k, v, poisoned(q))
        return Case(ours, lambda: scaled_dot_product_attention(q, k, v), None)

    return case


def softmax(programs: Programs) -> Case:
    x = 4 * torch.randn(8192, 4096)
    out = poisoned(x)
    ours = programs.bind("rows", "softmax", x, poisoned(x))
    return Case(ours, lambda: torch.softmax(x, -1, out=out), 1.5)


def normalisation(programs: Programs) -> Case:
    x, weight, bias = torch.randn(8192, 1024), torch.randn(1024), torch.randn(1024)
    ours = programs.bind("rows", "layer_norm", x, weight, bias, poisoned(x))
    return Case(ours, lambda: layer_norm(x, (1024,), weight, bias), 1.1)


def convolution(programs: Programs) -> Case:
    x, bias = torch.randn(8, 64, 56, 56), torch.randn(64)
    weights = torch.randn(64, 64, 3, 3) / 24
    ours = programs.bind("convolution", "conv_relu", x, weights, bias, poisoned(x))
    return Case(ours, lambda: conv2d(x, weights, bias, padding=1).relu_(), 0.7)


CASES: dict[str, Callable[[Programs], Case]] = {
    "attention_plain": attention,
    "attention_causal": attention_causal,
    "attention_bias": attention_bias,
    "gradient": attention_gradient("attention"),
    "gradient_causal": attention_gradient("causal"),
    "decoding_8x8192": decoding(8, 8192),
    "decoding_1x65536": decoding(1, 65536),
    "softmax": softmax,
    "layer_norm": normalisation,
    "conv_relu": convolution,
}
