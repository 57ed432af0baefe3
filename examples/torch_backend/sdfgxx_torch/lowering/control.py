"""`torch.cond`, `while_loop` and `scan`, as the program's own control flow."""

from typing import Any

import torch
from torch.fx import GraphModule

from sdfgxx_torch.errors import require
from sdfgxx_torch.lowering.rules import Lowering, lowers
from sdfgxx_torch.source.array import Array, Scalar
from sdfgxx_torch.source.sizes import shape_of
from sdfgxx_torch.source.syntax import call
from sdfgxx_torch.source.writer import cast

higher_order = torch.ops.higher_order


def _results(w: Lowering, wish: str) -> list[Any]:
    examples = w.node.meta["val"]
    require(all(isinstance(x, torch.Tensor | None) for x in examples))
    return [None if x is None else w.transient(wish, x.dtype, shape_of(x)) for x in examples]


def _assign_all(w: Lowering, targets: list[Any], values: list[Any]) -> None:
    for target, value in zip(targets, values, strict=True):
        if target is not None:
            require(isinstance(value, Array))
            w.assign(target, value)


def _advance(w: Lowering, state: list[Array], values: list[Any]) -> None:
    """The new values may read each other's old ones."""
    require(all(isinstance(value, Array) for value in values))
    _assign_all(w, state, [w.stored("next", value) for value in values])


def _truth(w: Lowering, condition: Any) -> str:
    if isinstance(condition, Array):
        return w.regrouped(cast(condition, torch.bool), ()).text + "()"
    require(isinstance(condition, Scalar))
    return f"{condition.text} != 0"


@lowers(higher_order.cond, weight=2, rereads=True)
def cond(
    w: Lowering, condition: Any, then: GraphModule, otherwise: GraphModule, operands: Any
) -> list[Any]:
    results, sides = _results(w, "chosen"), []
    for wish, graph in (("if_true", then), ("if_false", otherwise)):
        sides.append(w.names.fresh(wish))
        with w.block(f"const auto {sides[-1]} = [&] {{", "};"):
            _assign_all(w, results, w.inline(graph, operands))
    w.line(call("g.if_", _truth(w, condition), *sides) + ";")
    return results


@lowers(higher_order.while_loop, weight=2, rereads=True)
def while_loop(
    w: Lowering, test: GraphModule, body: GraphModule, start: Any, fixed: Any
) -> list[Any]:
    state = _results(w, "carried")
    _assign_all(w, state, list(start))
    goes_on = w.names.fresh("goes_on")
    with w.block(f"const auto {goes_on} = [&]() -> sx::value<bool> {{", "};"):
        w.line(f"return {_truth(w, w.inline(test, [*state, *fixed])[0])};")
    with w.block(f"g.while_({goes_on}, [&] {{"):
        _advance(w, state, w.inline(body, [*state, *fixed]))
    return state


@lowers(higher_order.scan, weight=2, rereads=True)
def scan(w: Lowering, body: GraphModule, start: Any, xs: Any, fixed: Any) -> list[Any]:
    results = _results(w, "scanned")
    state, stacks = results[: len(start)], results[len(start) :]
    _assign_all(w, state, list(start))
    xs = [w.indexable("sequence", x) for x in xs]
    with w.nest([xs[0].shape[0]], "loop") as (step,):

        def now(x: Any) -> Any:
            return x and x.viewed(f"{x.text}[{step}]", x.axes[1:])

        values = w.inline(body, [*state, *map(now, xs), *fixed])
        _assign_all(w, list(map(now, stacks)), values[len(start) :])
        _advance(w, state, values[: len(start)])
    return results
