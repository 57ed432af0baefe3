"""What the backend does with names, strides, errors, and what it cannot translate."""

import re
import subprocess

import models
import pytest
import torch
from comparing import assert_matches, compiled

from sdfgxx_torch import FallbackWarning
from sdfgxx_torch.running import compiler, kernel
from sdfgxx_torch.source.names import Names, identifier

slow = pytest.mark.slow


def test_arguments_have_the_models_names(sources):
    model, example = models.mlp()
    assert_matches(compiled(model, dynamic=True), model, example(3, 0).requires_grad_())
    forward, backward = sources
    assert 'g.input<float>("x", N0, 24)' in forward
    assert "sx::matmul(x, sx::transpose(fc1_weight)) + fc1_bias" in forward
    assert 'g.output<float>("d_fc2_weight", 10, 96)' in backward


AWKWARD = [
    '"); #include <x> $(touch y)\n',
    "int",
    "errno",
    "g",
    "7 up",
    "größe",
    "名前",
    "a" * 500,
    "INT",
]


@slow
def test_any_text_may_name_a_weight(sources):
    class Awkward(torch.nn.Module):
        def __init__(self):
            super().__init__()
            for name in AWKWARD:
                self.register_buffer(name, torch.randn(3))

        def forward(self, x):
            return sum(self._buffers[name] * x for name in AWKWARD)

    model = Awkward()
    assert_matches(compiled(model), model, torch.randn(3))
    assert "$(" not in sources[0] and sources[0].isascii()


def test_no_identifier_is_a_macro_or_is_given_twice():
    includes = "".join(f'#include "{path}"\n' for path in compiler.SUPPORT.rglob("*.hpp"))
    command = "g++ -std=gnu++20 -fopenmp -dM -E -x c++ -".split()
    found = subprocess.run(
        [*command, f"-I{compiler.library_headers()}"],
        input=includes,
        capture_output=True,
        text=True,
        check=True,
    )
    macros = set(re.findall(r"#define (\w+)", found.stdout))
    assert "errno" in macros and not macros & set(map(identifier, macros))
    names = Names()
    given = [names.fresh(wish) for wish in ["x_2", "x", "x", "X", "x_3", *AWKWARD, *AWKWARD]]
    assert len(set(given)) == len(given)
    assert all(re.fullmatch("[a-z][a-z0-9_]*", name) for name in given)


@slow
@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.permute(2, 0, 1),
        lambda x: x[1:, ::2, ::3],
        lambda x: x[0, :, :1].expand(4, -1, 5),
    ],
)
def test_tensors_are_passed_where_they_are(view, monkeypatch):
    addresses, describe = [], kernel._described
    monkeypatch.setattr(
        kernel, "_described", lambda x, d: addresses.append(x.data_ptr()) or describe(x, d)
    )
    x = view(torch.randn(5, 6, 7))
    y = compiled(lambda x: (x * 2).mT)(x)
    assert addresses == [x.data_ptr(), y.data_ptr()]
    torch.testing.assert_close(y, (x * 2).mT, check_stride=True)


@slow
def test_inputs_and_buffers_may_be_changed():
    eager, ours = (torch.nn.BatchNorm1d(3) for _ in range(2))
    x = torch.randn(5, 3)
    y = x.clone()
    with torch.no_grad():
        torch.testing.assert_close(compiled(lambda x: ours(x.mul_(2)))(x), eager(y.mul_(2)))
    torch.testing.assert_close((x, ours.state_dict()), (y, eager.state_dict()))


def test_one_warning_names_what_is_left_to_pytorch():
    def function(x):
        return x.sort().values.sort(0).values.flip(0)[1:]

    with pytest.warns(FallbackWarning) as caught:
        assert_matches(compiled(function), function, torch.randn(4, 5))
    messages = [str(w.message) for w in caught if w.category is FallbackWarning]
    assert messages == ["sdfgxx leaves these operators to PyTorch: aten.sort"]


@slow
def test_sizes_that_data_decides_and_types_that_are_left():
    def function(x):
        chosen = x[x > 0]
        return chosen.exp().cumsum(0) * x.argmax().item(), (torch.fft.rfft(x + 1) * 2).abs()

    captures = {"capture_dynamic_output_shape_ops": True, "capture_scalar_outputs": True}
    with torch._dynamo.config.patch(captures), pytest.warns(FallbackWarning):
        run = compiled(function, dynamic=True)
        for x in (torch.randn(9), torch.randn(30), -torch.rand(6)):
            assert_matches(run, function, x)


@slow
def test_as_strided_sees_the_storage_that_it_sees_in_eager_mode():
    def function(x):
        shifted = x[1:].slice_scatter(x[:2] * 2, 0, 0, 2)
        return (x * 3).as_strided((2, 2), (1, 2), 1) + shifted.as_strided((2,), (2,), 1)

    with pytest.warns(FallbackWarning, match="as_strided"):
        assert_matches(compiled(function), function, torch.randn(6))


@slow
def test_dropout_draws_what_it_draws_in_eager_mode():
    def function(x):
        return torch.nn.functional.dropout(x + 1, 0.5)

    def seeded(run):
        return lambda x: torch.manual_seed(3) and run(x)

    with pytest.warns(FallbackWarning, match="native_dropout"):
        assert_matches(
            seeded(compiled(function)), seeded(function), torch.randn(50, requires_grad=True)
        )


def test_bad_data_raises_and_the_next_call_works():
    def function(table, tokens, divisor):
        return torch.nn.functional.embedding(tokens // divisor, table)

    run, table, one = compiled(function), torch.randn(5, 3), torch.tensor(1)
    for token, divisor, words in ((5, 1, "table"), (-1, 1, "table"), (0, 0, "zero")):
        with pytest.raises(RuntimeError, match=words):
            run(table, torch.tensor([0, token]), one * divisor)
    assert_matches(run, function, table, torch.tensor([0, 4]), one)


@pytest.mark.parametrize("options", [{"speed": 1}, {"target": "cpu>; //"}, {"largest_part": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(Exception, match="sdfgxx: the option"):
        compiled(lambda x: x + 1, **options)(torch.ones(2))


@slow
def test_repeated_layers_compile_once(sources):
    def count_for(depth):
        torch._dynamo.reset()
        sources.clear()
        layers = [(torch.nn.Linear(8, 8), torch.nn.Tanh()) for _ in range(depth)]
        model = torch.nn.Sequential(*(part for layer in layers for part in layer))
        run = compiled(model, largest_part=30, target="interpreter")
        assert_matches(run, model, torch.randn(4, 8, requires_grad=True))
        return len(sources)

    assert 2 <= count_for(24) == count_for(12) <= 6


@slow
def test_a_graph_may_be_cut_anywhere(sources):
    model = torch.nn.Sequential(
        torch.nn.LayerNorm(6), torch.nn.Unflatten(1, (2, 2)), torch.nn.Linear(6, 3)
    )
    run = compiled(model, dynamic=True, largest_part=1, target="interpreter")
    with torch.no_grad():
        assert_matches(run, model, torch.randn(5, 4, 6))
    assert len(sources) > 1
