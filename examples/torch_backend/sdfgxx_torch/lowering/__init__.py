"""One translation for each ATen operator. Importing a module registers its own."""

from sdfgxx_torch.lowering import (  # noqa: F401
    collectives,
    control,
    creation,
    elementwise,
    indexing,
    pooling,
    products,
    reductions,
    views,
)
