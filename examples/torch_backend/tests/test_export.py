import re
import subprocess
import zlib
from pathlib import Path

import pytest
import torch
from torch import nn

from sdfgxx_torch import ExportError, export
from sdfgxx_torch.running.compiler import library_headers

HERE = Path(__file__).parent
STRANGE_NAME = "shift é??/ */ $(x)"


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(11, 4)
        self.layers = nn.Sequential(*(nn.Sequential(nn.Linear(4, 4), nn.Tanh()) for _ in range(4)))
        self.register_buffer(STRANGE_NAME, torch.arange(16, dtype=torch.int8))
        # Weights that owe nothing to a generator, so that a stored file stays right.
        for number, weight in enumerate(self.parameters()):
            weight.data = (torch.arange(weight.numel()) * (number + 3) % 7 / 4 - 0.75).view_as(
                weight
            )

    def forward(self, tokens):
        scores = self.layers(self.words(tokens))
        return scores.mT, scores.argmax(-1) + self._buffers[STRANGE_NAME][: tokens.shape[1]]


def build(source, folder):
    flags = "-std=c++20 -Wall -Wextra -Wconversion -Werror -fsanitize=address".split()
    includes = f"-I{library_headers()}", f"-I{folder}"
    subprocess.run(["g++", *flags, *includes, source, "-o", folder / "application"], check=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    sizes = {0: torch.export.Dim("batch"), 1: torch.export.Dim("length", max=15)}
    export(
        Tagger(),
        (torch.zeros(2, 5, dtype=torch.int64),),
        folder / "tagger.hpp",
        [sizes],
        largest_part=20,
    )
    build(HERE / "application.cpp", folder)
    return folder


def lines_for(folder, *files):
    done = subprocess.run([folder / "application", *files], capture_output=True, check=True)
    return done.stdout.decode(errors="replace").splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("stored", [None, "exported/tagger.safetensors"])
def test_an_application_gets_pytorchs_results(folder, stored):
    (line,) = lines_for(folder, HERE / stored if stored else folder / "tagger.safetensors")
    numbers, refusal = line.split("| ")
    inputs = (torch.arange(b * n).view(b, n) ** 2 % 11 for b, n in ((1, 3), (4, 7)))
    expected = torch.cat([y.flatten() for tokens in inputs for y in Tagger()(tokens)])
    torch.testing.assert_close(torch.tensor([float(x) for x in numbers.split()]), expected)
    assert refusal == "sdfgxx: axis 1 of 'tokens' has 17 cells, but the model takes 1 to 15"
    assert (folder / "tagger.hpp").read_text().count("sx::matmul") <= 2


@pytest.mark.slow
def test_damage_is_refused_or_harmless(folder):
    whole = (folder / "tagger.safetensors").read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :] for at in range(len(whole))
    ]
    versions = [whole + b"\0", *(whole[:at] for at in range(0, len(whole), 7)), *flipped]
    for number, version in enumerate(versions):
        (folder / str(number)).write_bytes(version)
    right, *lines = lines_for(
        folder, folder / "tagger.safetensors", *(folder / str(n) for n in range(len(versions)))
    )
    assert len(lines) == len(versions)
    accepted = [
        n for n, line in enumerate(lines) if not line.startswith("| sdfgxx: cannot load weights")
    ]
    # Only the note for other readers is of no consequence.
    start = len(versions) - len(whole) + whole.index(b'"format":"pt"')
    assert all(start < n < start + 13 and lines[n] == right for n in accepted)
    assert all("cannot be opened" in line for line in lines_for(folder, folder / "missing", folder))


def test_other_readers_open_the_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("sdfgxx_torch.exporting.weights._CHUNK", 24)
    load_file = pytest.importorskip("safetensors.torch").load_file
    model = Tagger()
    export(model, (torch.zeros(2, 5, dtype=torch.int64),), tmp_path / "new/tagger.hpp")
    torch.testing.assert_close(
        load_file(tmp_path / "new/tagger.safetensors"), dict(model.state_dict())
    )
    checksum = zlib.crc32(model.words.weight.detach().numpy().tobytes())
    assert (
        f'"crc32 words.weight":"{checksum}"'.encode()
        in (tmp_path / "new/tagger.safetensors").read_bytes()
    )


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def export_for_any_shape(function, path):
    sizes = dict.fromkeys((0, 1), torch.export.Dim.AUTO)
    export(Function(function), (torch.zeros(4, 6),), path, [sizes])


@pytest.mark.parametrize(
    ("function", "least"),
    [
        (lambda x: x.softmax(1), ["1", "1"]),
        (lambda x: x * 2 if x.shape[0] > 1 else x * 3, ["2", "1"]),
        (lambda x: x * 2 if x.numel() > 1 else x * 3, ["2", "2"]),
        (lambda x: x.sum(0).squeeze().sum(), ["1", "2"]),
    ],
)
def test_a_size_of_one_is_taken_only_where_the_trace_holds(function, least, tmp_path):
    export_for_any_shape(function, tmp_path / "model.hpp")
    text = (tmp_path / "model.hpp").read_text()
    assert re.findall(r'extent_within\("x", x, \d, (\d+)', text) == least


def test_a_size_that_cannot_be_read_is_refused(tmp_path):
    sizes = {0: 2 * torch.export.Dim("pairs")}
    with pytest.raises(ExportError, match="'x' derives from a Dim that no axis has"):
        export(Function(torch.sin), (torch.zeros(4),), tmp_path / "model.hpp", [sizes])


@pytest.mark.slow
def test_sizes_that_take_another_branch_are_refused(tmp_path):
    def branching(x):
        return x + 1 if x.shape[0] % 2 == 0 and x.shape[0] < x.shape[1] else x - 1

    export_for_any_shape(branching, tmp_path / "branching.hpp")
    (tmp_path / "main.cpp").write_text("""
        #include <iostream>
        #include "branching.hpp"
        int main(int, char** arguments) {
          for (const int rows : {2, 3, 8}) try {
            sdfgxx::buffer<float, 2> x(rows, 5);
            std::fill_n(x.data(), x.size(), 7.0f);
            std::cout << branching::model(arguments[1])(x.view()).data()[9] << std::endl;
          } catch (const sdfgxx::error& failure) {
            std::cout << failure.what() << std::endl;
          }
        }""")
    build(tmp_path / "main.cpp", tmp_path)
    refusal = "sdfgxx: the model was exported only for sizes where"
    assert lines_for(tmp_path, tmp_path / "branching.safetensors") == [
        "8",
        f"{refusal} sx::mod(x.extent(0), 2) == 0",
        f"{refusal} x.extent(0) < x.extent(1)",
    ]


@pytest.mark.parametrize(
    ("model", "words"),
    [(Function(lambda x: x.sort().values), "aten.sort"), (nn.BatchNorm1d(3), r"model.eval\(\)")],
)
def test_what_needs_pytorch_is_refused(model, words, tmp_path):
    with pytest.raises(ExportError, match=words):
        export(model, (torch.ones(2, 3),), tmp_path / "model.hpp")
    with pytest.raises(ValueError, match="writes a header"):
        export(model, (torch.ones(2, 3),), tmp_path / "model.safetensors")
    assert not list(tmp_path.iterdir())
