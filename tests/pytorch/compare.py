"""Compares the operators with PyTorch's, in double precision, on seeded random shapes.

compare.py LIBRARY
"""

import ctypes
import random
import sys

import torch
from torch.nn import functional

ROUNDS = 12
dice = random.Random(1)


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("extents", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
    ]


def describe(tensor):
    numbers = ctypes.c_int64 * tensor.dim()
    return Tensor(tensor.data_ptr(), numbers(*tensor.shape), numbers(*tensor.stride()))


def draw(shapes, **limits):
    """One tensor per word, with an axis per letter. Some are stored in another order."""
    extents = {letter: dice.randint(*limit) for letter, limit in limits.items()}
    tensors = []
    for word in shapes.split():
        shape = [extents.setdefault(letter, dice.randint(1, 4)) for letter in word]
        tensor = torch.randn(shape)
        if len(word) > 1 and dice.random() < 0.2:
            tensor = tensor.mT.contiguous().mT
        tensors.append(tensor)
    return tensors


def rows():
    (x,) = draw("ABC", B=(1, 40), C=(2, 300))
    return [4 * x]


def rows_and_indices():
    (x,) = rows()
    shape = (dice.randint(1, 5), dice.randint(1, 9))
    return [x, torch.randint(-x.shape[1], x.shape[1], shape).float()]


def grouped_convolution():
    inputs, outputs = dice.randint(1, 5), 3 * dice.randint(1, 7)
    channels = {"C": (3 * inputs,) * 2, "I": (inputs,) * 2, "O": (outputs,) * 2}
    return draw("NCHW OIJK", H=(7, 30), W=(1, 40), **channels)


def heads(shapes="BHLD BHSD BHSE", **limits):
    usual = {"B": (1, 2), "L": (1, 200), "S": (1, 300), "D": (1, 70), "E": (1, 70)}
    return draw(shapes, **(usual | limits))


def shared_heads(**limits):
    fewer = dice.randint(1, 3)
    more = fewer * dice.randint(1, 3)
    return heads("BHLD BGSD BGSE", H=(more, more), G=(fewer, fewer), **limits)


def images(shapes, **limits):
    return lambda: draw(shapes, **({"C": (1, 20), "H": (4, 30), "W": (4, 60)} | limits))


def attend(**options):
    return lambda *qkv: functional.scaled_dot_product_attention(*qkv, **options)


DECODING = {"L": (1, 1), "S": (2000, 9000)}
LARGE = (1, 150)

# The program, what draws its inputs, and PyTorch's answer.
CASES = [
    ("softmax_last", rows, lambda x: x.softmax(-1)),
    ("softmax_middle", rows, lambda x: x.softmax(1)),
    ("log_softmax", rows, lambda x: x.log_softmax(-1)),
    ("relu", rows, functional.relu),
    ("gelu", rows, functional.gelu),
    (
        "layer_norm",
        lambda: draw("ABC C C", B=(1, 40), C=(8, 300)),
        lambda x, weight, bias: functional.layer_norm(x, weight.shape, weight, bias),
    ),
    (
        "pad",
        rows,
        lambda x: functional.pad(functional.pad(x, (2, -1), value=1.5), (0, 0, 0, 3)),
    ),
    (
        "concat",
        lambda: draw("ABC ADC", B=(0, 20), D=(0, 20), C=(1, 70)),
        lambda x, y: torch.cat([x, 2 * y, x], 1),
    ),
    ("gather", rows_and_indices, lambda x, indices: x[:, indices.long()]),
    (
        "matmul_batched",
        lambda: draw("ABMK BKN", M=LARGE, K=(0, 400), N=LARGE),
        torch.matmul,
    ),
    (
        "matmul_vectors",
        lambda: draw("M BMN N", M=LARGE, N=LARGE),
        lambda x, a, y: x @ a @ y,
    ),
    (
        "einsum_heads",
        lambda: draw("BLHD BSHD", L=LARGE, S=LARGE, D=(1, 70)),
        lambda *factors: torch.einsum("blhd,bshd->bhls", *factors),
    ),
    (
        "einsum_chain",
        lambda: draw("BIJ JJK KL", I=LARGE, J=(1, 40), K=(1, 40), L=LARGE),
        lambda *factors: torch.einsum("...ij,jjk,kl", *factors),
    ),
    ("attention", heads, attend()),
    ("attention", lambda: heads(**DECODING), attend()),
    ("attention_causal", heads, attend(is_causal=True, scale=0.25)),
    ("attention_shared", shared_heads, attend(enable_gqa=True)),
    ("attention_shared", lambda: shared_heads(**DECODING), attend(enable_gqa=True)),
    (
        "conv1d",
        images("NCW OCK", O=(1, 40)),
        lambda x, w: functional.conv1d(x, w, stride=2, padding=3, dilation=2),
    ),
    (
        "conv2d",
        images("NCHW OCJK O", O=(1, 40)),
        lambda x, w, bias: functional.conv2d(x, w, bias, padding=1).relu(),
    ),
    (
        "conv2d_grouped",
        grouped_convolution,
        lambda x, w: functional.conv2d(x, w, None, (2, 3), (0, 2), (2, 1), 3),
    ),
    ("conv3d", images("NCDHW OCIJK", C=(1, 4), D=(4, 8)), functional.conv3d),
    (
        "max_pool2d",
        images("NCHW"),
        lambda x: functional.max_pool2d(x, (3, 2), (2, 1), 1),
    ),
    ("max_pool1d", images("NCW"), lambda x: functional.max_pool1d(x, 3)),
    ("avg_pool2d", images("NCHW"), lambda x: functional.avg_pool2d(x, 3, 2, 1)),
    ("avg_pool3d", images("NCDHW"), lambda x: functional.avg_pool3d(x, (1, 2, 3))),
]


def perceptron(x, w, b, v):
    return (functional.relu(x @ w + b) @ v).log_softmax(-1)


def convolutions(x, w, b):
    features = functional.conv2d(x, w, b, (2, 1), (1, 2), groups=3).relu()
    peaks = functional.max_pool2d(features, 3, 2, 1)
    return functional.avg_pool2d(peaks, 2, 1).amax((2, 3))


def convolution_inputs():
    x, w = grouped_convolution()
    return [x, w, torch.randn(len(w))]


def embedding_inputs():
    """Few words, so that tokens repeat."""
    (table,) = draw("VF", V=(1, 6), F=(1, 70))
    return [table, torch.randint(len(table), (3, dice.randint(1, 40))).float()]


def transformer(x, gains, biases, w_qkv, w_out, w_up, w_down):
    def norm(rows, layer):
        return functional.layer_norm(rows, rows.shape[1:], gains[layer], biases[layer])

    qkv = (norm(x, 0) @ w_qkv).reshape(len(x), 3, 4, -1).permute(1, 2, 0, 3)
    x = x + attend(is_causal=True)(*qkv).transpose(0, 1).flatten(1) @ w_out
    return x + functional.gelu(norm(x, 1) @ w_up) @ w_down


def transformer_inputs():
    f = 4 * dice.randint(2, 12)
    shapes = [(f, 3 * f), (f, f), (f, 4 * f), (4 * f, f)]
    weights = [torch.randn(shape) / shape[0] ** 0.5 for shape in shapes]
    return [torch.randn(dice.randint(1, 250), f), *torch.randn(2, 2, f), *weights]


GRADIENTS = [
    (
        "d_perceptron",
        lambda: draw("NI IH H HO", N=LARGE, I=(1, 9), H=LARGE, O=(2, 20)),
        perceptron,
    ),
    ("d_convolutions", convolution_inputs, convolutions),
    (
        "d_embedding",
        embedding_inputs,
        lambda table, tokens: table[tokens.long()].tanh().mean(1),
    ),
    ("d_transformer", transformer_inputs, transformer),
]


def difference(program, arguments, results, expected):
    tensors = [describe(tensor) for tensor in arguments]
    program.restype = ctypes.c_char_p
    if error := program((Tensor * len(tensors))(*tensors)):
        return error.decode()
    for position, (result, answer) in enumerate(zip(results, expected, strict=True)):
        # A sum's rounding error follows its terms, not its total.
        size = answer.abs().max().item() if answer.numel() > 0 else 0
        if not torch.allclose(
            result.double(), answer, rtol=2e-5, atol=2e-5 * size + 1e-6
        ):
            return (
                f"result {position} differs by {(result - answer).abs().max().item()}"
            )
    return None


def poisoned(like):
    return torch.full(like.shape, float("nan"))


def disagreement(program, inputs, answer):
    expected = answer(*(tensor.double() for tensor in inputs))
    result = poisoned(expected)
    return difference(program, [*inputs, result], [result], [expected])


def disagreement_of_gradients(program, inputs, answer):
    leaves = [tensor.double().requires_grad_() for tensor in inputs]
    out = answer(*leaves)
    seed = torch.randn(out.shape)
    expected = torch.autograd.grad(out, leaves, seed.double(), materialize_grads=True)
    slopes = [poisoned(tensor) for tensor in inputs]
    # The transformer block updates its first argument.
    result = inputs[0] if answer is transformer else poisoned(out)
    own = inputs if answer is transformer else [*inputs, result]
    return difference(
        program, [*own, seed, *slopes], [result, *slopes], [out, *expected]
    )


def main():
    library = ctypes.CDLL(sys.argv[1])
    torch.manual_seed(1)
    failed = 0
    for name, draw_inputs, answer in CASES + GRADIENTS:
        check = disagreement_of_gradients if name.startswith("d_") else disagreement
        for _ in range(ROUNDS):
            inputs = draw_inputs()
            if fault := check(getattr(library, f"run_{name}"), inputs, answer):
                print(f"FAILED {name} on {[tuple(x.shape) for x in inputs]}: {fault}")
                failed += 1
    print(f"{ROUNDS * len(CASES + GRADIENTS) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
