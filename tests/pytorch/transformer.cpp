// The gradient of the transformer block of the examples.
#include "exported.hpp"
#include "transformer_program.hpp"

constexpr auto d_transformer =
    sx::gradient<transformer_block, "x", "gains", "biases", "w_qkv", "w_out", "w_up", "w_down">;
EXPORT(d_transformer, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2)
