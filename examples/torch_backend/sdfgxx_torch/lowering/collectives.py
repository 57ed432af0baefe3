"""Functional collectives. They read as blocking, and the library overlaps them."""

from typing import Any

import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.rules import Lowering, lowers
from sdfgxx_torch.running import mpi
from sdfgxx_torch.source.array import Array
from sdfgxx_torch.source.sizes import product
from sdfgxx_torch.source.syntax import call

functional = torch.ops._c10d_functional
_OPERATORS = {
    "sum": "sx::plus",
    "avg": "sx::average",
    "product": "sx::times",
    "min": "sx::min",
    "max": "sx::max",
}


def _world(w: Lowering, group: Any) -> str:
    require(mpi.started_the_ranks())
    name = group if isinstance(group, str) else getattr(group, "group_name", None)
    require(name is not None)
    if name not in w.communicators:
        w.communicators[str(name)] = w.names.fresh("world")
    return w.communicators[str(name)]


def _collective(w: Lowering, method: str, group: Any, x: Array, *operator: str) -> Array:
    require(all(name in _OPERATORS for name in operator))
    result = w.transient(w.name, w.dtype, w.shape)
    arguments = result.text, x.text, *(_OPERATORS[name] for name in operator)
    w.line(call(f"{_world(w, group)}.{method}", *arguments) + ";")
    return result


if torch.distributed.is_available():

    @lowers(functional.all_reduce, weight=4)
    def all_reduce(w: Lowering, x: Array, operator: str, group: Any) -> Array:
        return _collective(w, "allreduce", group, x, operator)

    @lowers(functional.all_gather_into_tensor, weight=4)
    def all_gather(w: Lowering, x: Array, _: int, group: Any) -> Array:
        return _collective(w, "allgather", group, x)

    @lowers(functional.reduce_scatter_tensor, weight=4)
    def reduce_scatter(w: Lowering, x: Array, operator: str, _: int, group: Any) -> Array:
        return _collective(w, "reduce_scatter", group, x, operator)

    @lowers(functional.all_to_all_single, weight=4)
    def all_to_all(w: Lowering, x: Array, taken: Any, given: Any, group: Any) -> Array:
        # Even where this rank's pieces are equal, those of others may not be.
        row = product(x.shape[1:])
        counts = [w.transient("counts", torch.int64, (len(n),)) for n in (taken, given)]
        for table, rows in zip(counts, (taken, given), strict=True):
            for peer, count in enumerate(rows):
                w.line(f"{table.text}({peer}) = {w.size(count * row)};")
        result = w.transient(w.name, w.dtype, w.shape)
        arguments = result.text, counts[0].text, x.text, counts[1].text
        w.line(call(f"{_world(w, group)}.alltoallv", *arguments) + ";")
        return result

    @lowers(functional.broadcast, weight=4)
    def broadcast(w: Lowering, x: Array, root: int, group: Any) -> Array:
        result = w.stored(w.name, x)
        w.line(call(f"{_world(w, group)}.broadcast", result.text, root) + ";")
        return result

    @lowers(functional.wait_tensor, weight=0, follows_operand=True)
    def wait(w: Lowering, x: Array) -> Array:
        return x
