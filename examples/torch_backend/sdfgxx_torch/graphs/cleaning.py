"""Takes out of a graph what only tracing needed."""

import torch
from torch.fx import GraphModule

from sdfgxx_torch.graphs.translator import attribute, is_subgraph
from sdfgxx_torch.lowering.rules import aten


def clean(module: GraphModule) -> None:
    for node in list(module.graph.nodes):
        if is_subgraph(node):
            clean(attribute(node))
        elif node.target is aten._assert_tensor_metadata.default:
            module.graph.erase_node(node)
        elif node.op == "get_attr" and isinstance(attribute(node), torch.Tensor):
            node.meta.setdefault("val", attribute(node))
    module.graph.eliminate_dead_code()
    module.recompile()
