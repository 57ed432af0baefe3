"""A tensor, as the program that is being written sees it.

PyTorch flattens the leading axes before each product, and restores them after it. Done
literally, that costs a division for each row, and keeps the product from its epilogue.
So here one axis of a tensor may be several axes in C++, and merging axes does nothing.
"""

from dataclasses import dataclass, replace

import torch

from sdfgxx_torch.source.sizes import ONE, Shape, are_equal, exact_quotient, product

MAX_RANK = 6
Axes = tuple[Shape, ...]  # For each axis of a tensor, its extents in C++.


@dataclass(frozen=True)
class Array:
    text: str
    dtype: torch.dtype
    axes: Axes
    is_formula: bool = False  # Each read of a cell computes it again.
    permutes: tuple[str, tuple[int, ...]] | None = None  # Of what, and in which order.
    reshapes: tuple[str, Shape] | None = None  # Of what, which has those extents.

    @property
    def rank(self) -> int:
        return len(self.axes)

    @property
    def shape(self) -> Shape:
        return tuple(product(group) for group in self.axes)

    def cpp_axes(self, *dims: int) -> list[int]:
        starts = [len(extents_of(self.axes[:dim])) for dim in range(self.rank + 1)]
        return [axis for dim in dims for axis in range(starts[dim], starts[dim + 1])]

    def viewed(self, text: str, axes: Axes) -> "Array":
        if text == self.text:
            return replace(self, axes=axes)
        return Array(text, self.dtype, axes, self.is_formula)


@dataclass(frozen=True)
class Scalar:
    """A number that is known only at the call, and is no size."""

    text: str


def extents_of(axes: Axes) -> Shape:
    return tuple(extent for group in axes for extent in group)


def plain_axes(shape: Shape) -> Axes:
    return tuple((extent,) for extent in shape)


def within_rank(axes: Axes) -> Axes:
    fits = len(extents_of(axes)) <= MAX_RANK
    return axes if fits else plain_axes(tuple(product(group) for group in axes))


def axes_after_reshape(axes: Axes, shape: Shape) -> Axes:
    """Keeps the C++ axes apart wherever the new shape allows it."""
    rest = [extent for extent in extents_of(axes) if extent != 1]
    if 0 in rest:
        return plain_axes(shape)
    groups = []
    for wanted in shape:
        group = []
        while rest and not are_equal(wanted, ONE):
            if (left := exact_quotient(wanted, rest[0])) is not None:
                group.append(rest.pop(0))
                wanted = left
            elif (left := exact_quotient(rest[0], wanted)) is not None:
                group.append(wanted)
                rest[0], wanted = left, ONE
            else:
                return plain_axes(shape)
        if not are_equal(wanted, ONE):
            return plain_axes(shape)
        groups.append(tuple(group) or (ONE,))
    return plain_axes(shape) if rest else within_rank(tuple(groups))


def common_axes(arrays: list[Array], shape: Shape) -> Axes:
    """The finest axes among arrays that broadcast to the shape."""
    groups = []
    for back, extent in enumerate(reversed(shape), 1):
        offers = [x.axes[-back] for x in arrays if x.rank >= back]
        whole = [group for group in offers if product(group) != 1]
        groups.append(max(whole, key=len, default=(extent,)))
    return within_rank(tuple(reversed(groups)))
