"""The table of translations, and what one of them is given."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import getitem
from typing import Any, TypeVar

import torch
from torch.fx import Node

from sdfgxx_torch.source.names import Names
from sdfgxx_torch.source.sizes import Shape, shape_of
from sdfgxx_torch.source.writer import Writer

aten = torch.ops.aten
_PLAIN_WORDS = {
    "_scaled_dot_product_flash_attention_for_cpu": "attention",
    "addmm": "linear",
    "bmm": "products",
    "convert_element_type": "converted",
    "max_pool2d_with_indices": "max_pool",
    "mm": "product",
    "scalar": "constant",
}


class Lowering(Writer):
    """A writer that stands at a node."""

    node: Node

    def __init__(self, names: Names, inline: Callable[..., list[Any]]) -> None:
        super().__init__(names)
        self.inline = inline  # Writes a subgraph on those arguments.

    @property
    def result(self) -> torch.Tensor:
        """The node's first result, without data."""
        value = self.node.meta["val"]
        return value[0] if isinstance(value, tuple | list) else value

    @property
    def shape(self) -> Shape:
        return shape_of(self.result)

    @property
    def dtype(self) -> torch.dtype:
        return self.result.dtype

    @property
    def name(self) -> str:
        return name_for(self.node)

    def wants(self, position: int) -> bool:
        return any(user.args[1] == position for user in self.node.users)


@dataclass(frozen=True)
class Rule:
    write: Callable[..., Any]
    weight: int = 1  # In proportion to the time that it takes to compile.
    is_view: bool = False  # In PyTorch, the result shares its operand's memory.
    rereads: bool = False  # It reads a cell of an operand several times.
    follows_operand: bool = False  # It stays in PyTorch if its operand does.


RULES: dict[Any, Rule] = {}
Write = TypeVar("Write", bound=Callable[..., Any])


def lowers(*targets: Any, **traits: Any) -> Callable[[Write], Write]:
    """A target is an overload, or an operator with all of its overloads."""

    def register(write: Write) -> Write:
        RULES.update(dict.fromkeys(targets, Rule(write, **traits)))
        return write

    return register


def rule_for(node: Node) -> Rule | None:
    if node.op != "call_function":
        return None
    packet = getattr(node.target, "overloadpacket", None)
    return RULES.get(node.target) or RULES.get(packet)


def name_for(node: Node) -> str:
    """What to call its result."""
    own = node.args[0] if node.target is getitem else node
    name = re.sub(r"^_*native_|(_default|_tensor)?(_\d+)?$", "", str(own.name))
    return _PLAIN_WORDS.get(name, name)


def axis_of(dim: int, rank: int) -> int:
    return dim % max(rank, 1)
