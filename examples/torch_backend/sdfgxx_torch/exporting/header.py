"""The header of an exported model: its programs, and a class that calls them in turn."""

from dataclasses import dataclass

from torch.fx import Node

from sdfgxx_torch.errors import ExportError, Unsupported
from sdfgxx_torch.exporting.validity import Validity
from sdfgxx_torch.exporting.weights import TYPE_NAMES, as_json
from sdfgxx_torch.graphs.plan import Origin, Plan
from sdfgxx_torch.graphs.translator import example
from sdfgxx_torch.source.elements import cpp_type
from sdfgxx_torch.source.names import Names
from sdfgxx_torch.source.sizes import Size, shape_of, to_cpp
from sdfgxx_torch.source.syntax import call, listed

SUPPORT_HEADERS = ("aten.hpp", "host.hpp", "pooling.hpp", "safetensors_index.hpp", "weights.hpp")


@dataclass(frozen=True)
class Interface:
    inputs: list[Node]
    weights: dict[Node, str]  # With their names in the file.
    outputs: list[Node]


def _quoted(name: str) -> str:
    """A C++ literal of the name as it stands in the file's JSON."""
    plain = (
        chr(b) if chr(b).isalnum() and b < 128 or chr(b) in "._" else f"\\{b:03o}"
        for b in as_json(name)[1:-1]
    )
    return f'"{"".join(plain)}"'


def _type_of(kind: str, node: Node, qualifier: str = "") -> str:
    return f"sx::{kind}<{qualifier}{cpp_type(example(node).dtype)}, {example(node).dim()}>"


def _indented(lines: list[str], depth: int) -> str:
    return "".join(f"{'  ' * depth}{line}\n" for line in lines)


class _Header:
    def __init__(self, plan: Plan, interface: Interface, validity: Validity) -> None:
        self._plan, self._interface, self._validity = plan, interface, validity
        self._names = Names()
        self._names.fresh("model")
        self._titles = {form: f"part_{n}" for n, form in enumerate(plan.programs, 1)}
        self._symbols = {symbol: f"N{n}" for n, symbol in enumerate(plan.origins)}
        self._arrays = {node: self._names.fresh(node.name) for node in interface.inputs}
        members = Names()
        self._members = {node: members.fresh(key) for node, key in interface.weights.items()}
        self._arrays |= {node: f"Weights.{name}" for node, name in self._members.items()}

    def text(self, namespace: str) -> str:
        programs = "\n".join(
            program.definition(self._titles[form]) for form, program in self._plan.programs.items()
        )
        parameters = (
            f"{_type_of('view', n, 'const ')} {self._arrays[n]}" for n in self._interface.inputs
        )
        members = [f"{_type_of('buffer', node)} {name};" for node, name in self._members.items()]
        runners = [
            f"sx::executable<programs::{t}, sx::cpu, checked> {t};" for t in self._titles.values()
        ]
        return f"""// A model from PyTorch. Its weights are in the safetensors file of the same name.
#pragma once

{"".join(f'#include "sdfgxx_torch/{name}"{chr(10)}' for name in SUPPORT_HEADERS)}
namespace {namespace} {{

namespace sx = sdfgxx;
namespace aten = sdfgxx_torch::aten;

namespace programs {{

{programs}
}}  // namespace programs

// It takes one call at a time. Every failure is an sx::error.
class model {{
 public:
  explicit model(const std::filesystem::path& path) {{
    sdfgxx_torch::weights_file file(path);
{_indented(self._loads(), 2)}  }}

  {self._result_type()} operator()({listed(parameters)}) {{
{_indented(self._checks() + self._calls(), 2)}  }}

 private:
  static constexpr sx::options checked{{.checked = true}};

  struct {{
{_indented(members, 2)}  }} Weights;

  struct {{
{_indented(runners, 2)}  }} Run;
}};

}}  // namespace {namespace}
"""

    def _formula(self, size: Size) -> str:
        return to_cpp(size, self._symbols.__getitem__).replace("sx::", "sdfgxx_torch::")

    def _extents(self, node: Node) -> list[str]:
        return [self._formula(extent) for extent in shape_of(example(node))]

    def _loads(self) -> list[str]:
        lines = []
        for node, key in self._interface.weights.items():
            x = example(node)
            arguments = _quoted(key), f'"{TYPE_NAMES[x.dtype]}"', *self._extents(node)
            lines.append(
                f"{self._arrays[node]} = {call(f'file.read<{cpp_type(x.dtype)}>', *arguments)};"
            )
        return lines

    def _result_type(self) -> str:
        types = [_type_of("buffer", node) for node in self._interface.outputs]
        return types[0] if len(types) == 1 else f"std::tuple<{listed(types)}>"

    def _checks(self) -> list[str]:
        lines = []
        for symbol, origin in self._plan.origins.items():
            name, (least, most) = self._arrays[origin.node], self._validity.ranges[symbol]
            bounds = least, "INT64_MAX" if most is None else most
            extent = call("sdfgxx_torch::extent_within", f'"{name}"', name, origin.axis, *bounds)
            lines.append(f"const std::int64_t {self._symbols[symbol]} = {extent};")
        for node in self._interface.inputs:
            name = self._arrays[node]
            lines.append(
                call("sdfgxx_torch::check_shape", f'"{name}"', name, *self._extents(node)) + ";"
            )
        return lines + [self._check_of(condition) for condition in self._validity.conditions]

    def _check_of(self, condition: Size) -> str:
        origins = self._plan.origins
        try:
            words = to_cpp(condition, lambda n: self._extent_at(origins[n]))
        except (Unsupported, KeyError):
            raise ExportError(f"sdfgxx: cannot check that the sizes obey {condition}") from None
        return call("sdfgxx_torch::check_traced", self._formula(condition), f'"{words}"') + ";"

    def _extent_at(self, origin: Origin) -> str:
        return f"{self._arrays[origin.node]}.extent({origin.axis})"

    def _calls(self) -> list[str]:
        last_use = {node: part for part in self._plan.parts for node in part.program.inputs}
        lines, made = [], set()
        for part in self._plan.parts:
            program = part.program
            for node, tensor in program.outputs.items():
                self._arrays[node] = self._names.fresh(tensor.name)
                made.add(node)
                lines.append(
                    f"auto {self._arrays[node]} = {call(_type_of('buffer', node), *self._extents(node))};"
                )
            sizes = [self._symbols[symbol] for symbol in program.passed_symbols]
            arrays = [self._arrays[node] for node in (*program.inputs, *program.outputs)]
            lines.append(call(f"Run.{self._titles[part.form]}", *sizes, *arrays) + ";")
            spent = (n for n in program.inputs if n in made and last_use[n] is part)
            lines += [
                f"{self._arrays[n]} = {{}};" for n in spent if n not in self._interface.outputs
            ]
        results = [self._arrays[node] for node in self._interface.outputs]
        moved = listed(f"std::move({name})" for name in results)
        return [*lines, f"return {results[0] if len(results) == 1 else f'{{{moved}}}'};"]


def header_of(plan: Plan, interface: Interface, validity: Validity, namespace: str) -> str:
    return _Header(plan, interface, validity).text(namespace)
