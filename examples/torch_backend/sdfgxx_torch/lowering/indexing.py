"""Gathers and scatters. The program is compiled with a check on each such index."""

from collections.abc import Callable
from typing import Any

import torch

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.rules import Lowering, aten, axis_of, lowers
from sdfgxx_torch.source.array import Array
from sdfgxx_torch.source.sizes import ONE, Shape
from sdfgxx_torch.source.syntax import call

_OPERATORS = {"sum": "sx::plus", "prod": "sx::times", "amax": "sx::max", "amin": "sx::min"}


def _gathered(w: Lowering, x: Array, source: Callable[[list[str]], list[str]]) -> Array:
    x = w.indexable("cells", x)
    result = w.transient(w.name, w.dtype, w.shape)
    with w.nest(w.shape) as at:
        w.line(f"{call(result.text, *at)} = {call(x.text, *source(at))};")
    return result


def _broadcast_cell(x: Array, at: list[str]) -> str:
    pairs = zip(reversed(x.shape), [*reversed(at), *["0"] * x.rank], strict=False)
    return call(x.text, *reversed(["0" if n == 1 else index for n, index in pairs]))


@lowers(aten.embedding, weight=3)
def embedding(w: Lowering, table: Array, tokens: Array, *_: Any) -> Array:
    ids = w.indexable("tokens", tokens)
    return _gathered(w, table, lambda at: [call(ids.text, *at[:-1]), at[-1]])


@lowers(aten.index_select, weight=3)
def index_select(w: Lowering, x: Array, dim: int, index: Array) -> Array:
    require(x.rank > 0)
    dim, ids = axis_of(dim, x.rank), w.indexable("index", index)
    return _gathered(w, x, lambda at: [*at[:dim], _broadcast_cell(ids, [at[dim]]), *at[dim + 1 :]])


@lowers(aten.gather, weight=3)
def gather(w: Lowering, x: Array, dim: int, index: Array, **_: Any) -> Array:
    require(x.rank == index.rank > 0)
    dim, ids = axis_of(dim, x.rank), w.indexable("index", index)
    return _gathered(w, x, lambda at: [*at[:dim], call(ids.text, *at), *at[dim + 1 :]])


@lowers(aten.repeat, weight=2, rereads=True)
def repeat(w: Lowering, x: Array, _: Any) -> Array:
    def source(at: list[str]) -> list[str]:
        own = zip(at[len(at) - x.rank :], x.shape, strict=True)
        return [index if n == 0 else call("sx::mod", index, w.size(n)) for index, n in own]

    return _gathered(w, x, source)


@lowers(aten.diagonal.default, weight=2, is_view=True)
def diagonal(w: Lowering, x: Array, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Array:
    starts = {axis_of(dim1, x.rank): max(-offset, 0), axis_of(dim2, x.rank): max(offset, 0)}

    def source(at: list[str]) -> list[str]:
        others = iter(at)
        return [f"{at[-1]} + {starts[d]}" if d in starts else next(others) for d in range(x.rank)]

    return _gathered(w, x, source)


@lowers(aten.unfold, weight=2, is_view=True, rereads=True)
def unfold(w: Lowering, x: Array, dim: int, _: int, step: int) -> Array:
    require(x.rank > 0)
    dim = axis_of(dim, x.rank)
    return _gathered(
        w, x, lambda at: [*at[:dim], f"{at[dim]} * ({w.size(step)}) + {at[-1]}", *at[dim + 1 : -1]]
    )


class _Subscripts:
    """NumPy's indexing by arrays. Their axes go first, unless the arrays are adjacent."""

    def __init__(self, w: Lowering, x: Array, indices: list[Array | None]) -> None:
        given = {dim: index for dim, index in enumerate(indices) if index is not None}
        require(all(i.dtype in (torch.int32, torch.int64) for i in given.values()))
        self._w, self._extents = w, x.shape
        self._given = {dim: w.indexable("index", index) for dim, index in given.items()}
        rank = max(index.rank for index in given.values())
        padded = [(ONE,) * (rank - i.rank) + i.shape for i in given.values()]
        columns = zip(*padded, strict=True)
        self.chosen: Shape = tuple(next((n for n in c if n != 1), ONE) for c in columns)
        self.whole: Shape = tuple(n for d, n in enumerate(x.shape) if d not in given)
        self.start = min(given) if max(given) - min(given) + 1 == len(given) else 0

    def cell(self, chosen: list[str], whole: list[str]) -> list[str]:
        others = iter(whole)
        return [
            call("aten::from_end", _broadcast_cell(self._given[d], chosen), self._w.size(n))
            if d in self._given
            else next(others)
            for d, n in enumerate(self._extents)
        ]


@lowers(aten.index.Tensor, aten._unsafe_index, weight=3)
def index(w: Lowering, x: Array, indices: list[Array | None]) -> Array:
    subscripts = _Subscripts(w, x, indices)
    start, end = subscripts.start, subscripts.start + len(subscripts.chosen)
    return _gathered(w, x, lambda at: subscripts.cell(at[start:end], at[:start] + at[end:]))


@lowers(aten.index_put.default, aten._unsafe_index_put, weight=5)
def index_put(
    w: Lowering, x: Array, indices: list[Any], values: Array, accumulate: bool = False
) -> Array:
    subscripts = _Subscripts(w, x, indices)
    values, result = w.indexable("values", values), w.stored(w.name, w.plain(x))
    # In order, so that the last of two stores to one cell wins, and sums are repeatable.
    with w.nest(subscripts.chosen, "loop") as chosen, w.nest(subscripts.whole) as whole:
        at = whole[: subscripts.start] + chosen + whole[subscripts.start :]
        cell = call(result.text, *subscripts.cell(chosen, whole))
        w.line(f"{cell} {'+=' if accumulate else '='} {_broadcast_cell(values, at)};")
    return result


def _scattered(w: Lowering, form: str, x: Array, dim: int, index: Array, source: Any) -> Array:
    require(x.rank == index.rank > 0)
    dim, index = axis_of(dim, x.rank), w.indexable("index", index)
    is_array = isinstance(source, Array)
    value = w.indexable("values", source).text if is_array else w.number(source, x.dtype)
    result = w.stored(w.name, w.plain(x))
    others = index.shape[:dim] + index.shape[dim + 1 :]
    with w.nest(others) as line, w.nest([index.shape[dim]], "loop") as step:
        at = line[:dim] + step + line[dim:]
        cell = call(result.text, *line[:dim], call(index.text, *at), *line[dim:])
        w.line(form.format(cell, call(value, *at) if is_array else value))
    return result


@lowers(aten.scatter.src, aten.scatter.value, weight=5)
def scatter(w: Lowering, *operands: Any) -> Array:
    return _scattered(w, "{0} = {1};", *operands)


@lowers(aten.scatter_add, weight=5)
def scatter_add(w: Lowering, *operands: Any) -> Array:
    return _scattered(w, "{0} += {1};", *operands)


@lowers(aten.scatter_reduce.two, weight=5)
def scatter_reduce(w: Lowering, *operands: Any, include_self: bool = True) -> Array:
    require(include_self and operands[-1] in _OPERATORS)
    form = f"{{0}}.accumulate({{1}}, {_OPERATORS[operands[-1]]});"
    return _scattered(w, form, *operands[:-1])
