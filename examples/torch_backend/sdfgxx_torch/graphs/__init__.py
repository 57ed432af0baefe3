"""From an ATen graph to programs, and to the graph that calls them."""
