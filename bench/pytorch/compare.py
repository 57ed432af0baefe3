"""Times sdfgxx and PyTorch in turns, on the same threads, and prints the medians.

compare.py FOLDER_OF_LIBRARIES [REGEX]

A wrong result fails the run. A missed target is only marked, since timings vary.
"""

import ctypes
import os
import re
import statistics
import sys
import time
from pathlib import Path

import torch
from cases import CASES, Case, Solution, heads, poisoned
from programs import Programs
from torch.nn.functional import scaled_dot_product_attention

FEWEST_TURNS = 11
FEWEST_SECONDS = 1.5


def keep_freed_memory() -> None:
    """PyTorch allocates its results. Fresh pages would cost more than its kernels."""
    trim_threshold, most_mappings = -1, -4
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(trim_threshold, 2**31 - 1)
        mallopt(most_mappings, 0)


def median_milliseconds(solutions: list[Solution]) -> list[float]:
    times: list[list[float]] = [[] for _ in solutions]
    deadline = time.perf_counter() + FEWEST_SECONDS
    while len(times[0]) < FEWEST_TURNS or time.perf_counter() < deadline:
        for solution, own in zip(solutions, times, strict=True):
            start = time.perf_counter()
            solution()
            own.append(time.perf_counter() - start)
    return [1000 * statistics.median(own) for own in times]


def agree(name: str, ours: torch.Tensor, expected: torch.Tensor) -> bool:
    # A sum's rounding error follows its terms, not its total.
    if torch.allclose(ours, expected, rtol=1e-4, atol=2e-5 * expected.abs().max()):
        return True
    print(f"FAILED {name}: the results differ by {(ours - expected).abs().max()}")
    return False


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def compare(name: str, case: Case) -> bool:
    if not agree(name, case.ours(), case.peer()):
        return False
    rivals = {"PyTorch": (case.peer, case.target), **case.others}
    solutions = [solution for solution, _ in rivals.values()]
    ours, *theirs = median_milliseconds([case.ours, *solutions])
    for (rival, (_, target)), peer in zip(rivals.items(), theirs, strict=True):
        row = f"{name:18} {rival:8} {peer:9.2f} {ours:10.2f} {peer / ours:8.2f}x"
        if target is not None:
            row += f" {target:6.2f}x  {verdict(peer / ours >= target)}"
        print(row, flush=True)
    return True


def compare_workspaces(programs: Programs) -> bool:
    """Ten times the length is a hundred times the scores."""
    sizes, with_gradient = [], []
    for length in (2048, 20480):
        q, k, v = heads(1, length, length)
        out = poisoned(q)
        sizes.append(programs.workspace_of_attention("attention", q, k, v, out))
        backward = [torch.randn_like(q), poisoned(q), poisoned(k), poisoned(v)]
        with_gradient.append(
            programs.workspace_of_attention(
                "gradients", q, k, v, poisoned(q), *backward
            )
        )
        if not agree("workspace", out, scaled_dot_product_attention(q, k, v)):
            return False
    for name, (short, long) in {
        "attention": sizes,
        "its gradient": with_gradient,
    }.items():
        print(
            f"The workspace of {name} is {short:,} bytes at L = S = 2,048, "
            f"and {long:,} at 20,480: {verdict(long <= 10 * short)}"
        )
    return True


def main(folder: str, pattern: str = "") -> int:
    names = [name for name in [*CASES, "workspace"] if re.search(pattern, name)]
    if not names:
        sys.exit(f"'{pattern}' matches none of {', '.join(CASES)}, workspace")
    keep_freed_memory()
    torch.manual_seed(1)
    # This sets OpenMP's number too, and both sides load the same OpenMP library.
    threads = os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0))
    torch.set_num_threads(int(threads))
    print(f"The peer is PyTorch {torch.__version__}, on {threads} threads.")
    print(f"{'median':18} {'peer':8}   peer ms  sdfgxx ms  speed-up  target")
    programs = Programs(Path(folder))
    results = [compare(name, CASES[name](programs)) for name in names if name in CASES]
    if "workspace" in names:
        results.append(compare_workspaces(programs))
    return 0 if all(results) else 1


if __name__ == "__main__":
    with torch.inference_mode():
        sys.exit(main(*sys.argv[1:]))
