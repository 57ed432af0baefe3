"""Times models in eager PyTorch, Inductor and sdfgxx, in turns: benchmark.py [REGEX]."""

import os
import re
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch._inductor.cpu_vec_isa import pick_vec_isa

sys.path.insert(0, str(Path(__file__).parent / "tests"))

import models  # noqa: E402

import sdfgxx_torch  # noqa: E402

ROUNDS, SECONDS_IN_A_TURN = 9, 0.1
# The model, its batch size and length, and whether it is also trained.
PROBLEMS: dict[str, tuple[Callable[[], Any], int, int, bool]] = {
    "MLP": (lambda: models.mlp(512), 512, 0, True),
    "LeNet": (models.lenet, 256, 0, True),
    "Embedding": (lambda: models.embedding(256), 256, 64, True),
    "Encoder block": (lambda: models.encoder_block(512, 8), 8, 256, True),
    "ResNet-18": (models.resnet18, 8, 0, False),
    "distilgpt2": (models.distilgpt2, 2, 128, False),
}


def step_of(run: Any, model: Any, x: Any, trains: bool) -> Callable[[], Any]:
    def infer() -> Any:
        with torch.no_grad():
            return run(x)

    def train() -> Any:
        y = run(x)
        return y, torch.autograd.grad(y, list(model.parameters()), y.detach().cos())

    return train if trains else infer


def seconds_for(step: Callable[[], Any]) -> float:
    start, count = time.perf_counter(), 0
    while count == 0 or time.perf_counter() - start < SECONDS_IN_A_TURN:
        step()
        count += 1
    return (time.perf_counter() - start) / count


def check(actual: Any, expected: Any) -> None:
    leaves = torch.utils._pytree.tree_leaves
    for a, b in zip(leaves(actual), leaves(expected), strict=True):
        if not (a - b).norm() <= 5e-3 * b.norm():
            sys.exit("benchmark.py: the results differ")


def row_for(name: str, trains: bool) -> str:
    make, batch, length, _ = PROBLEMS[name]
    torch._dynamo.reset()
    torch.manual_seed(0)
    model, example = make()
    model.train(trains)
    x = example(batch, length)
    runs = (model, torch.compile(model), torch.compile(model, backend=sdfgxx_torch.backend))
    steps = [step_of(run, model, x, trains) for run in runs]
    compiling = []
    for step in steps[1:]:
        compiling.append(seconds_for(step))
        check(step(), steps[0]())
    rounds = [[seconds_for(step) for step in steps] for _ in range(ROUNDS)]
    eager, inductor, ours = (1e3 * statistics.median(own) for own in zip(*rounds, strict=True))
    times = (
        f"{eager:.2f} | {inductor:.2f} | {ours:.2f} | {eager / ours:.2f}× | {inductor / ours:.2f}×"
    )
    return f"| {name}{', training' * trains} | {times} | {compiling[0]:.0f} | {compiling[1]:.0f} |"


def main() -> None:
    warnings.simplefilter("error", sdfgxx_torch.FallbackWarning)
    wanted = re.compile(sys.argv[1] if len(sys.argv) > 1 else "")
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    print("| Model | Eager, ms | Inductor, ms | sdfgxx, ms | Speed-up | Over Inductor |", end=" ")
    print("Inductor compiles in, s | sdfgxx, s |\n|---|" + "--:|" * 7)
    with tempfile.TemporaryDirectory() as cold:
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = f"{cold}/inductor"
        os.environ["SDFGXX_CACHE"] = f"{cold}/sdfgxx"
        if not pick_vec_isa():
            sys.exit("benchmark.py: Inductor finds no vectors; preload PyTorch's libsleef.so")
        for name, (*_, is_trained) in PROBLEMS.items():
            for trains in (False, True)[: 1 + is_trained]:
                if wanted.search(name + ", training" * trains):
                    print(row_for(name, trains), flush=True)


if __name__ == "__main__":
    main()
