import os
import warnings
from pathlib import Path

import pytest
import torch

import sdfgxx_torch
from sdfgxx_torch.running.cache import Entry

# Kept between runs, like any other build.
os.environ.setdefault("SDFGXX_CACHE", str(Path(__file__).parents[3] / "build/torch-cache"))


@pytest.fixture(autouse=True)
def fresh_start():
    torch._dynamo.reset()
    torch.manual_seed(0)
    with warnings.catch_warnings():
        warnings.simplefilter("error", sdfgxx_torch.FallbackWarning)
        yield


@pytest.fixture
def sources(monkeypatch):
    """The text of each program that is asked for, whether or not it is cached."""
    texts, start = [], Entry.__init__

    def record(entry, source):
        texts.append(source.text)
        start(entry, source)

    monkeypatch.setattr(Entry, "__init__", record)
    return texts
