import torch
from torch.utils._pytree import tree_leaves


def compiled(function, dynamic=False, **options):
    return torch.compile(
        function, backend="sdfgxx", dynamic=dynamic, fullgraph=True, options=options or None
    )


def with_gradients(function, inputs, leaves):
    """The outputs, and the gradients of a seeded mix of them."""
    outputs = function(*inputs)
    live = [y for y in tree_leaves(outputs) if y.requires_grad]
    random = torch.Generator().manual_seed(1)
    seeds = [torch.randn(y.shape, generator=random, dtype=y.dtype) for y in live]
    return outputs, torch.autograd.grad(live, leaves, seeds) if leaves else ()


def assert_matches(run, function, *inputs, **tolerances):
    parameters = function.parameters() if isinstance(function, torch.nn.Module) else ()
    leaves = [x for x in (*inputs, *parameters) if getattr(x, "requires_grad", False)]
    leaves = leaves if torch.is_grad_enabled() else []
    actual, expected = (with_gradients(f, inputs, leaves) for f in (run, function))
    torch.testing.assert_close(actual, expected, equal_nan=True, **tolerances)
