"""Traces a model with `torch.export`, and writes its header and its weights."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import torch
from torch.export.graph_signature import OutputKind
from torch.fx import Graph, Node

from sdfgxx_torch.decompositions import decompositions
from sdfgxx_torch.errors import ExportError
from sdfgxx_torch.exporting.arguments import Arguments
from sdfgxx_torch.exporting.header import SUPPORT_HEADERS, Interface, header_of
from sdfgxx_torch.exporting.validity import validity_of
from sdfgxx_torch.exporting.weights import write_weights
from sdfgxx_torch.graphs.cleaning import clean
from sdfgxx_torch.graphs.plan import LARGEST_PART, Part, Plan
from sdfgxx_torch.graphs.translator import example
from sdfgxx_torch.lowering.rules import aten
from sdfgxx_torch.running.compiler import SUPPORT
from sdfgxx_torch.source.names import identifier
from sdfgxx_torch.source.sizes import shape_of


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A failure leaves the old file as it was."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _own_results(graph: Graph) -> list[Node]:
    """Gives each result an array of its own, even one that is a view or an input."""
    output, copies = graph.output_node(), []
    for node in (node for node in output.args[0] if node is not None):
        if not isinstance(node, Node) or not isinstance(example(node), torch.Tensor):
            raise ExportError("sdfgxx: an exported model returns only tensors")
        with graph.inserting_before(output):
            copies.append(graph.call_function(aten.clone.default, (node,)))
        copies[-1].meta["val"] = example(node).clone()
    output.args = (tuple(copies),)
    return copies


def _interface_of(traced: Any, arguments: Arguments) -> Interface:
    if any(spec.kind != OutputKind.USER_OUTPUT for spec in traced.graph_signature.output_specs):
        raise ExportError("sdfgxx: the model changes a buffer or an input; call model.eval() first")
    inputs = [node for node in arguments.given if isinstance(example(node), torch.Tensor)]
    weights = {node: name for node, name in arguments.weight_names.items() if node.users}
    return Interface(inputs, weights, _own_results(traced.graph))


def _check_sizes_can_be_read(plan: Plan, inputs: list[Node]) -> None:
    for node in inputs:
        if any(n.free_symbols - plan.origins.keys() for n in shape_of(example(node))):
            text = f"sdfgxx: a size of '{node.name}' derives from a Dim that no axis has"
            raise ExportError(f"{text}; use torch.export.Dim.AUTO for it")


def _check_needs_no_pytorch(plan: Plan) -> None:
    nodes = [step for step in plan.steps if isinstance(step, Node)]
    checks = {str(node.target) for node in nodes if node.op == "call_function"}
    if missing := plan.left_to_pytorch() or sorted(checks):
        raise ExportError(f"sdfgxx: cannot export these operators: {', '.join(missing)}")
    programs = (step.program for step in plan.steps if isinstance(step, Part))
    is_size = (origin.query is aten.sym_size.int for origin in plan.origins.values())
    if any(program.groups or program.numbers for program in programs) or not all(is_size):
        raise ExportError("sdfgxx: an exported model has no collectives, and only its sizes vary")


def export(
    model: torch.nn.Module,
    example_inputs: Sequence[Any],
    path: str | os.PathLike[str],
    dynamic_shapes: Any = None,
    largest_part: int = LARGEST_PART,
) -> None:
    """Writes the header at `path`, and beside it the weights and the headers it includes.

    `dynamic_shapes` is as for `torch.export.export`.
    """
    header = Path(path)
    if header.suffix not in (".hpp", ".h", ".hh", ".hxx"):
        raise ValueError(f"sdfgxx: export writes a header, such as model.hpp, not {header.name!r}")
    if not isinstance(example_inputs, tuple | list):
        raise TypeError("sdfgxx: example_inputs is a tuple of the model's arguments")
    with torch.no_grad():
        traced = torch.export.export(model, tuple(example_inputs), dynamic_shapes=dynamic_shapes)
        traced = traced.run_decompositions(decompositions())
    clean(traced.graph_module)
    arguments = Arguments(traced)
    interface = _interface_of(traced, arguments)
    names = interface.weights | dict.fromkeys(interface.outputs, "out")
    plan = Plan(
        traced.graph, lambda node: names.get(node, node.name), largest_part, is_row_major=True
    )
    _check_sizes_can_be_read(plan, interface.inputs)
    _check_needs_no_pytorch(plan)
    validity = validity_of(model, example_inputs, traced, arguments)
    text = header_of(plan, interface, validity, identifier(header.stem))

    (header.parent / "sdfgxx_torch").mkdir(parents=True, exist_ok=True)
    for name in SUPPORT_HEADERS:
        with _replacing(header.parent / "sdfgxx_torch" / name) as file:
            file.write((SUPPORT / "sdfgxx_torch" / name).read_bytes())
    with _replacing(header) as source, _replacing(header.with_suffix(".safetensors")) as weights:
        source.write(text.encode())
        write_weights(weights, {key: arguments.weights[key] for key in interface.weights.values()})
