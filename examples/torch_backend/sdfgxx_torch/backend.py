"""The backend that `torch.compile` calls."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

from functorch.compile import make_boxed_func, min_cut_rematerialization_partition
from torch._dynamo.backends.common import aot_autograd
from torch.fx import GraphModule

from sdfgxx_torch.decompositions import decompositions
from sdfgxx_torch.errors import FallbackWarning
from sdfgxx_torch.graphs.argument_names import namer, names_in_model
from sdfgxx_torch.graphs.caller import caller_of
from sdfgxx_torch.graphs.cleaning import clean
from sdfgxx_torch.graphs.plan import LARGEST_PART, Plan
from sdfgxx_torch.running import mpi
from sdfgxx_torch.running.building import libraries_of
from sdfgxx_torch.running.kernel import Kernel, source_of

_USUAL_OPTIONS: dict[str, Any] = {"target": "cpu", "largest_part": LARGEST_PART}


def _checked(options: dict[str, Any]) -> dict[str, Any]:
    if unknown := options.keys() - _USUAL_OPTIONS.keys():
        raise ValueError(f"sdfgxx: the options are {list(_USUAL_OPTIONS)}, not {sorted(unknown)}")
    options = _USUAL_OPTIONS | options
    if options["target"] not in ("cpu", "interpreter"):
        raise ValueError("sdfgxx: the option 'target' is 'cpu' or 'interpreter'")
    if not isinstance(options["largest_part"], int) or options["largest_part"] < 1:
        raise ValueError("sdfgxx: the option 'largest_part' is a positive integer")
    return options


def _kernels_of(plan: Plan, title: str, target: str) -> list[Kernel]:
    sources = {form: source_of(program, title, target) for form, program in plan.programs.items()}
    if any(source.uses_mpi for source in sources.values()):
        sources["mpi"] = mpi.helper_source()
    libraries = dict(zip(sources, libraries_of(list(sources.values()), title), strict=True))
    communicator = functools.partial(mpi.communicator_of, str(libraries.get("mpi")))
    return [Kernel(part.program, libraries[part.form], communicator) for part in plan.parts]


class _Compilation:
    """Of one graph from Dynamo, forward and perhaps backward."""

    def __init__(self, captured: GraphModule, options: dict[str, Any]) -> None:
        self._inputs, self._options = names_in_model(captured.graph), _checked(options)
        self._reported: set[str] = set()

    def compile(self, title: str, module: GraphModule, _: Any) -> Callable[..., Any]:
        clean(module)
        plan = Plan(module.graph, namer(module.graph, self._inputs), self._options["largest_part"])
        if missing := [name for name in plan.left_to_pytorch() if name not in self._reported]:
            self._reported.update(missing)
            text = f"sdfgxx leaves these operators to PyTorch: {', '.join(missing)}"
            warnings.warn(text, FallbackWarning, stacklevel=1)
        kernels = _kernels_of(plan, title, self._options["target"])
        boxed: Callable[..., Any] = make_boxed_func(caller_of(module, plan, kernels).forward)
        return boxed


def backend(captured: GraphModule, inputs: list[Any], options: dict[str, Any] | None = None) -> Any:
    compilation = _Compilation(captured, options or {})
    return aot_autograd(
        fw_compiler=functools.partial(compilation.compile, "forward"),
        bw_compiler=functools.partial(compilation.compile, "backward"),
        decompositions=decompositions(),
        partition_fn=min_cut_rematerialization_partition,
    )(captured, inputs)
