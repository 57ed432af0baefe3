import pytest
from comparing import assert_matches, compiled
from operator_cases import CASES

IN_CI = "pairs_at_their_edges", "loops"


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in IN_CI else pytest.mark.slow) for n in CASES]
)
def test_with_fixed_sizes(name):
    function, inputs = CASES[name]
    assert_matches(compiled(function), function, *inputs(0))


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_with_symbols_on_the_interpreter(name):
    """It finds races, and reads of cells that nothing wrote."""
    function, inputs = CASES[name]
    run = compiled(function, dynamic=True, target="interpreter")
    for more in (4, 5):
        assert_matches(run, function, *inputs(more))
