import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sdfgxx_torch.running.compiler import SUPPORT, library_headers

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
PROGRAM = sys.executable, HERE / "on_two_ranks.py"


def under_mpi(scenario, folder):
    """Returns the source of the program that communicates."""
    launcher = HERE.parents[2] / "cmake/launch_ranks.sh"
    subprocess.run([launcher, "2", *PROGRAM, scenario, folder], check=True, timeout=600)
    (source,) = (p for p in folder.glob("cache1/*/*.cpp") if "allreduce" in p.read_text())
    return source


def test_every_collective(tmp_path):
    text = under_mpi("every_collective", tmp_path).read_text()
    for name in ("allgather", "reduce_scatter", "alltoallv", "broadcast"):
        assert f"world.{name}(" in text


def test_a_data_parallel_step_overlaps_its_averages(tmp_path):
    source = under_mpi("training", tmp_path)
    main = (
        "#include <sdfgxx/inspect.hpp>\nint main() { std::puts(sx::explain<backward>().c_str()); }"
    )
    (tmp_path / "main.cpp").write_text(source.read_text().split('extern "C"')[0] + main)
    command = (
        "mpicxx",
        "-std=c++20",
        "-fopenmp",
        f"-I{library_headers()}",
        f"-I{SUPPORT}",
        "main.cpp",
    )
    subprocess.run(command, cwd=tmp_path, check=True)
    explanation = subprocess.check_output(tmp_path / "a.out", text=True)
    products = re.findall(r"(the map at \S+) is a matrix product", explanation)
    assert any(f"starts before {product}" in explanation for product in products)


@pytest.mark.parametrize(
    "scenario",
    ["distributed_data_parallel", "collectives_without_mpi", "failure", "graph_of_one_rank"],
)
def test_under_any_launcher(scenario, tmp_path):
    ranks = [
        subprocess.Popen([*PROGRAM, scenario, tmp_path], env=os.environ | {"RANK": n}) for n in "01"
    ]
    try:
        assert [rank.wait(600) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
