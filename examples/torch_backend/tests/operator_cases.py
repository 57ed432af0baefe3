"""Each function is one graph with many operators. `inputs` makes its arguments."""

import math

import torch
import torch.nn.functional as F

CASES = {}
EDGES = [-math.inf, -7.5, -2.5, -2, -1, -0.5, -0.0, 0.0, 0.5, 1, 1.5, 2.5, 3, math.inf, math.nan]


def case(inputs):
    """`inputs` takes a number that it adds to some sizes."""

    def register(function):
        CASES[function.__name__] = function, inputs
        return function

    return register


def real(*shape):
    return torch.randn(shape, dtype=torch.float64, requires_grad=True)


def edges(more):
    values = torch.tensor(EDGES + [4.0] * more)
    return values[:, None], values.flip(0)


def integers(more):
    return torch.arange(-9, 10 + more)[:, None], torch.tensor([-70, -4, -1, 1, 3, 7, 64])


@case(edges)
def functions_at_their_edges(a, _):
    names = """abs neg sign sqrt rsqrt reciprocal exp expm1 exp2 log log1p log2 log10 sin cos tan tanh
        asin acos atan sinh cosh asinh acosh atanh erf erfc lgamma sigmoid relu floor ceil round trunc
        isnan isinf logical_not"""
    powers = {f"pow {n}": a**n for n in (-2, -1, -0.5, 0, 0.5, 2, 3, 1.7)}
    return {name: getattr(torch, name)(a) for name in names.split()} | powers


@case(edges)
def pairs_at_their_edges(a, b):
    names = """add sub mul div floor_divide remainder fmod maximum minimum fmax fmin atan2 copysign pow
        eq ne lt le gt ge logical_and logical_or logical_xor"""
    return {name: getattr(torch, name)(a, b) for name in names.split()} | {
        "trunc": torch.div(a, b, rounding_mode="trunc"),
        "alpha": torch.sub(a, b, alpha=-2),
        "clamp": (a.clamp(-1, 2), a.clamp(max=b), a.clamp(3, 1), a.clamp(min=math.nan)),
        "numbers": (2**a, 1 - a, a % -2, a * 1e-60, a + 1e60, a // 0.7),
        "where": torch.where(a > b, a, -math.inf),
    }


@case(integers)
def integer_arithmetic(a, b):
    names = "floor_divide remainder fmod div bitwise_and bitwise_or bitwise_xor maximum"
    return {name: getattr(torch, name)(a, b) for name in names.split()} | {
        "trunc": torch.div(a, b, rounding_mode="trunc"),
        "shifts": (a << b, a >> b, a.to(torch.int8) << 3),
        "unary": (~a, a.sign(), a.abs(), a.round(), a**3, a.sqrt(), a.relu()),
    }


@case(integers)
def promotion(a, b):
    byte, truth, half = a.to(torch.uint8), b > 0, (a / 7).half()
    return {
        "wrapping": (
            byte * byte,
            byte - 200,
            -byte,
            byte + b.to(torch.int8),
            (a * 30.5).to(torch.uint8),
        ),
        "truths": (truth + (a > 0), truth * 2.5, ~truth, truth.sum(), torch.maximum(truth, a > 0)),
        "mixed": (a * 0.5, a > 0.5, a.int() + b[0], half + b.double()[0], half * b.bfloat16()),
        "narrow": (
            half * half + half,
            half.exp(),
            half == 1 / 7,
            half.sum(0),
            half.bfloat16().mean(),
        ),
        "products": (a @ a.T, half @ half.T),
    }


@case(lambda more: (real(5 + more, 6),))
def activations(x):
    names = "gelu silu elu hardtanh leaky_relu softplus hardswish mish logsigmoid"
    return [getattr(F, name)(x) for name in names.split()], F.gelu(x, approximate="tanh")


@case(lambda more: (real(3 + more, 4, 6), real(5 + more, 4)))
def rearrangements(x, y):
    return {
        "views": (
            x.permute(2, 0, 1).flatten(1) + 1,
            x.reshape(-1, 3, 8).sin(),
            x[:, None].squeeze(1).mT * 2,
        ),
        "slices": (x[1:, -3:, ::4] * 2, x[-1, :, 2:100] * 2, x[2:1] + 1, y[-4:-1] * 2),
        "split": [part.cos() for part in (*x.split([1, 5], 2), *x.unbind(1)[:2])],
        "joined": (torch.cat([x[..., 0], y]), torch.stack([y, -y], 1), y.repeat(2, 1, 2)),
        "padded": (F.pad(x, (2, -1, -1, 3), value=1.5), F.pad(x, (2, 1), mode="reflect")),
        "others": (x.flip(0, 2), y.expand(2, -1, -1) + 1, y.roll(2, 0), y.tril(-1)),
        "empty": (y[:, :0].repeat(2, 3), y[:, 9:] + 1),
        "windows": (x.detach().diagonal(-1, 2, 0) * 2, x.unfold(2, 3, 2) * 2),
    }


@case(lambda more: (real(3 + more, 4),))
def constants_and_aliases(x):
    copy = x.clone()
    copy[1:, 2] = 7
    copy[0] += x[1]
    count = x.shape[0]
    made = (
        torch.arange(1, 2 * count, 2),
        torch.arange(0, 1, 0.3),
        torch.full((count, 2), count),
        torch.eye(3),
    )
    return (
        copy,
        copy.T,
        x,
        x[1],
        made,
        x * torch.tensor([1.0, 2, 3, 4]) / count,
        torch.ones_like(x),
    )


@case(lambda more: (real(3 + more, 4, 5),))
def reductions(x):
    return {
        "sums": (
            x.sum(),
            x.sum((0, -1), keepdim=True),
            x.mean(1),
            x.prod(2).detach(),
            x.sum().sum(),
        ),
        "extremes": (x.amax((0, 1)), x.min(), *x.max(1), x.argmax(), x.argmin(-1, keepdim=True)),
        "truths": ((x > 1).any(1), (x > -3).all()),
        "spreads": (x.var(1), x.std((0, 2), correction=0), x.logsumexp(2), x.norm(dim=1)),
        "scans": (x.cumsum(0), (x > 0).cumsum(1), x.detach().cumprod(2)),
    }


@case(edges)
def reductions_at_their_edges(a, b):
    table = torch.minimum(a, b.nan_to_num(0, math.inf, -math.inf))
    return (
        table.amax(0),
        table.argmax(0),
        table.argmax(1),
        table.softmax(1),
        table.log_softmax(1),
        table[:0].sum(0),
    )


@case(lambda more: (real(3 + more, 4, 6), real(6), real(4)))
def norms(x, row, channels):
    return (
        F.layer_norm(x, (6,), row, -row),
        F.layer_norm(x, (4, 6)),
        F.rms_norm(x, (6,), row),
        F.group_norm(x, 2, channels, channels),
        F.batch_norm(x, None, None, channels, training=True),
        x.softmax(1),
        x.log_softmax(-1),
    )


@case(lambda more: (real(3 + more, 2, 4, 5), real(5, 6), real(6)))
def products(x, w, v):
    return (
        F.linear(x, w.T, v),
        x @ x.mT,
        w @ v,
        v @ v,
        torch.addmm(v, x[0, 0], w, beta=0.5, alpha=2),
    )


@case(lambda more: (real(2 + more, 4, 9 + more, 8), real(6, 2, 3, 2), real(6)))
def convolution(x, w, bias):
    return F.conv2d(x, w, bias, stride=(2, 3), padding=(1, 2), dilation=(2, 1), groups=2)


@case(lambda more: (real(2 + more, 4, 7 + more), real(4, 3, 3), real(6)))
def transposed_convolution(x, w, bias):
    return F.conv_transpose1d(x, w, bias, stride=2, padding=1, output_padding=1, groups=2)


@case(lambda more: (real(2 + more, 3, 9 + more, 8),))
def pooling(x):
    return (
        F.max_pool2d(x.detach(), 3, 2, 1),
        *F.max_pool2d(x.relu(), (3, 2), 2, 1, dilation=2, ceil_mode=True, return_indices=True),
        F.avg_pool2d(x, 3, 2, 1, ceil_mode=True),
        F.avg_pool2d(x, (2, 3), padding=1, count_include_pad=False),
        F.adaptive_avg_pool2d(x, (4, 3)),
    )


@case(lambda more: (real(2 + more, 4, 35 + more, 8), real(2 + more, 2, 40, 8), real(35 + more, 40)))
def attention(q, k, mask):
    causal = F.scaled_dot_product_attention(q, k, k * 2, is_causal=True, enable_gqa=True)
    return causal, F.scaled_dot_product_attention(
        q[:, :2], k, k, mask.detach() > 0, scale=0.2
    ) + mask.sum()


@case(lambda more: (real(5 + more, 4, 3), torch.randint(4, (6 + more, 2))))
def gathers(x, index):
    return (
        F.embedding(index, x[:, 0], padding_idx=1),
        x.index_select(1, index[:, 0]),
        x[..., 0].gather(0, index),
        x[:, index - 4],
        x[index, :, index[:1] % 3],
        F.cross_entropy(x[..., 0], index[1:, 0], ignore_index=2),
    )


@case(lambda more: (real(5 + more, 4), torch.randint(4, (3, 4)), real(3, 4)))
def scatters(x, index, values):
    fixed = x.detach()
    return (
        x.index_put((index, index.flip(1) - 4), values, accumulate=True),
        fixed.index_put((index[0],), values[0].detach()),
        x.index_add(0, index[:, 0], values),
        x.scatter_add(0, index, values),
        fixed.scatter(1, index, 2.5),
        fixed.scatter_reduce(0, index, values.detach(), "amax"),
    )


@case(lambda more: (real(4 + more, 3), real(3, 3)))
def branches(x, w):
    def step(y):
        return torch.cond(y.sum() > 0, lambda y: (y @ w).sin(), lambda y: y * 2, (y,))

    return step(x), step(-x)


@case(lambda more: (torch.rand(4 + more) + 1,))
def loops(x):
    def body(turns, a, b):
        return turns + 1, a + b, a.clone()

    return torch.while_loop(lambda _, a, b: a.sum() < 100, body, (torch.tensor(0), x, x * 2))


@case(lambda more: (real(5 + more, 2, 3), real(3, 3)))
def scans(xs, w):
    def step(state, x):
        return (state @ w + x).sin(), state * x

    return torch._higher_order_ops.scan(step, torch.ones(2, 3, dtype=xs.dtype), xs)
