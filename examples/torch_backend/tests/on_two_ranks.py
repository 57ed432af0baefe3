"""What test_ranks.py starts: on_two_ranks.py SCENARIO FOLDER.

Each rank has its own cache, and rank 1 has no way to compile.
"""

import os
import sys
import warnings
from pathlib import Path

import models
import pytest
import torch
import torch.distributed as dist
import torch.distributed._functional_collectives as collectives
from comparing import compiled

from sdfgxx_torch import FallbackWarning
from sdfgxx_torch.running import ranks
from sdfgxx_torch.running.compiler import Compiler


def training(rank, _):
    """One step of data parallelism, with the averaging in the backward graph."""

    class Shared(torch.autograd.Function):
        @staticmethod
        def forward(_, weight):
            return weight.clone()

        @staticmethod
        def backward(_, gradient):
            return collectives.wait_tensor(
                collectives.all_reduce(gradient, "avg", dist.group.WORLD)
            )

    def loss_of(weights, x, labels):
        return torch.nn.functional.cross_entropy(
            torch.func.functional_call(model, weights, x), labels
        )

    def shared_loss(weights, x, labels):
        return loss_of({name: Shared.apply(w) for name, w in weights.items()}, x, labels)

    def stepped(loss):
        gradients = torch.autograd.grad(loss, list(weights.values()))
        return [w - 0.1 * d for w, d in zip(weights.values(), gradients, strict=True)]

    model, example = models.mlp()
    weights, x, labels = (dict(model.named_parameters()), example(16, 0), torch.randint(10, (16,)))
    ours = stepped(compiled(shared_loss)(weights, x.chunk(2)[rank], labels.chunk(2)[rank]))
    torch.testing.assert_close(ours, stepped(loss_of(weights, x, labels)))


def distributed_data_parallel(rank, _):
    model, example = models.mlp()
    x = example(16, 0)
    expected = torch.autograd.grad(model(x).square().mean(), list(model.parameters()))
    run = torch.nn.parallel.DistributedDataParallel(compiled(model))
    run(x.chunk(2)[rank]).square().mean().backward()
    torch.testing.assert_close([w.grad for w in model.parameters()], expected)


def every_collective(rank, _):
    def function(x):
        group = dist.group.WORLD
        results = (
            collectives.all_reduce(x * 2, "max", group),
            collectives.all_gather_tensor(x, 1, group),
            collectives.reduce_scatter_tensor(x, "sum", 0, group),
            collectives.all_to_all_single(x, None, None, group),
            collectives.broadcast(x, 1, group),
        )
        return [collectives.wait_tensor(y) + 1 for y in results]

    x = torch.randn(2, 4, 3)[rank]
    torch.testing.assert_close(compiled(function)(x), function(x))


def collectives_without_mpi(rank, folder):
    with pytest.warns(FallbackWarning, match="all_reduce"):
        every_collective(rank, folder)


def failure(*_):
    os.environ["SDFGXX_CXXFLAGS"] = "-Dgraph=nonsense+"
    with pytest.raises(Exception, match="cannot compile"):
        compiled(lambda x: x + 1)(torch.ones(3))


def graph_of_one_rank(rank, _):
    ranks.SECONDS_FOR_RANK_0_TO_ARRIVE = 0.2
    if rank == 1:
        assert compiled(lambda x: x + 1)(torch.ones(1)).item() == 2


def main():
    scenario, folder = sys.argv[1], Path(sys.argv[2])
    rank = int(os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ["RANK"])
    os.environ["SDFGXX_CACHE"] = str(folder / f"cache{rank}")
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    if rank == 1 and scenario != "graph_of_one_rank":
        del Compiler.compile
    warnings.simplefilter("error", FallbackWarning)
    dist.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    torch.manual_seed(0)
    globals()[scenario](rank, folder)
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
