"""One sdfgxx program, for some of a graph's nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch.fx import Node

from sdfgxx_torch.errors import require
from sdfgxx_torch.graphs.translator import Translator, check_is_ordinary, example
from sdfgxx_torch.lowering.views import permuted
from sdfgxx_torch.source.array import Array, Scalar, plain_axes
from sdfgxx_torch.source.elements import cpp_type
from sdfgxx_torch.source.names import Names
from sdfgxx_torch.source.sizes import Shape, Size, memory_order, shape_of, strides_of
from sdfgxx_torch.source.syntax import call, wrapped


@dataclass(frozen=True)
class Tensor:
    """An argument. It is declared in the order of memory, which the fast path wants."""

    name: str
    dtype: torch.dtype
    shape: Shape
    strides: Shape
    order: tuple[int, ...]

    def view_type(self, qualifier: str = "") -> str:
        return f"sx::view<{qualifier}{cpp_type(self.dtype)}, {len(self.shape)}>"


class Program:
    """It takes the scalars, the inputs, the outputs and the communicators, in turn."""

    def __init__(
        self,
        nodes: Sequence[Node],
        results: Sequence[Node],
        names: Names,
        name_of: Callable[[Node], str],
        is_row_major: bool = False,
    ) -> None:
        self.inputs: dict[Node, Tensor] = {}
        self.numbers: dict[Node, str] = {}
        self._name_of, self._is_row_major = name_of, is_row_major
        translator = Translator(names, self._add_input)
        self._writer = translator.writer
        self.outputs = {node: self._tensor(node) for node in results}
        translator.destinations = {n: _as_array(t) for n, t in self.outputs.items()}
        translator.write(nodes)
        arrays = self._declare("input", self.inputs) + self._declare("output", self.outputs)
        self.symbols: list[Size] = list(self._writer.symbols)
        extents = {n for t in [*self.inputs.values(), *self.outputs.values()] for n in t.shape}
        # The others occur in no shape on their own, so the library cannot solve for them.
        self.passed_symbols = [s for s in self.symbols if s not in extents]
        self.groups = list(self._writer.communicators)
        self.body = "\n".join([*self._scalars(), *arrays, *self._worlds(), "", *self._writer.lines])

    def definition(self, name: str) -> str:
        lines = "\n".join(map(wrapped, self.body.split("\n")))
        return f"constexpr void {name}(sx::graph& g) {{\n{lines}\n}}\n"

    def parameter_types(self) -> list[str]:
        return [
            *("std::int64_t" for _ in self.passed_symbols),
            *("double" for _ in self.numbers),
            *(tensor.view_type("const ") for tensor in self.inputs.values()),
            *(tensor.view_type() for tensor in self.outputs.values()),
            *("MPI_Comm" for _ in self.groups),
        ]

    def _tensor(self, node: Node) -> Tensor:
        x = example(node)
        require(isinstance(x, torch.Tensor))
        check_is_ordinary(x)
        order = tuple(range(x.dim())) if self._is_row_major else memory_order(x)
        name = self._writer.names.fresh(self._name_of(node))
        return Tensor(name, x.dtype, shape_of(x), strides_of(x), order)

    def _add_input(self, node: Node) -> Array | Scalar:
        if isinstance(example(node), torch.SymFloat | torch.SymBool):
            self.numbers[node] = self._writer.names.fresh(self._name_of(node))
            return Scalar(self.numbers[node])
        self.inputs[node] = self._tensor(node)
        return _as_array(self.inputs[node])

    def _declare(self, role: str, tensors: dict[Node, Tensor]) -> list[str]:
        return [
            _declaration(t.name, f"{role}<{cpp_type(t.dtype)}>", *self._extents(t))
            for t in tensors.values()
        ]

    def _extents(self, tensor: Tensor) -> list[str]:
        return self._writer.sizes(tensor.shape[axis] for axis in tensor.order)

    def _scalars(self) -> list[str]:
        sizes = [
            _declaration(name, "scalar<std::int64_t>" if s in self.passed_symbols else "symbol")
            for s, name in self._writer.symbols.items()
        ]
        return sizes + [_declaration(n, "scalar<double>") for n in self.numbers.values()]

    def _worlds(self) -> list[str]:
        return [_declaration(n, "communicator") for n in self._writer.communicators.values()]


def _declaration(name: str, method: str, *extents: str) -> str:
    made = call(f"g.{method}", f'"{name}"', *extents)
    return f"  const auto {name} = {made};"


def _as_array(tensor: Tensor) -> Array:
    declared = plain_axes(tuple(tensor.shape[axis] for axis in tensor.order))
    back = sorted(range(len(tensor.order)), key=tensor.order.__getitem__)
    return permuted(Array(tensor.name, tensor.dtype, declared), back)
