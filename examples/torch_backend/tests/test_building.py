"""The cache, with a compiler that counts its runs."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sdfgxx_torch import CompileError
from sdfgxx_torch.running import building, compiler
from sdfgxx_torch.running.compiler import Source

ANSWER = 'extern "C" [[gnu::visibility("default")]] int answer() { return 42; }'


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    folder = tmp_path / "a 'folder' $(with) spaces"
    folder.mkdir()
    log, script = tmp_path / "log", tmp_path / "counting"
    log.touch()
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *-dM*) ;; *) echo >>{log}; sleep 1;; esac\nexec g++ "$@"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("CXX", str(script))
    monkeypatch.setenv("SDFGXX_CACHE", str(folder))
    return lambda: len(log.read_text())


def build(text=ANSWER):
    return building.libraries_of([Source(text)], "a test")[0]


def test_the_content_and_the_flags_are_the_key(compilations, monkeypatch):
    assert build() == build() != build(ANSWER + "\n")
    assert compilations() == 2
    monkeypatch.setenv("SDFGXX_CXXFLAGS", "-O1")
    build()
    assert compilations() == 3


@pytest.mark.slow
def test_processes_that_race_compile_once(compilations):
    script = f"""import ctypes, sys
from sdfgxx_torch.running.building import Source, libraries_of
print(flush=True)
sys.stdin.read()
print(ctypes.CDLL(libraries_of([Source({ANSWER!r})], "")[0]).answer())"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(3)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.close()
    assert [(racer.stdout.read(), racer.wait()) for racer in racers] == [("42\n", 0)] * 3
    assert compilations() == 1


def test_a_damaged_library_is_built_again(compilations):
    library = build()
    library.write_bytes(library.read_bytes()[:3000])
    assert ctypes.CDLL(build()).answer() == 42
    assert compilations() == 2


def test_a_long_compilation_shows_progress(compilations, monkeypatch, capsys):
    monkeypatch.setattr(building, "SECONDS_BETWEEN_REPORTS", 0.1)
    build()
    progress = capsys.readouterr().err
    assert "compiling a test: 0 of 1 programs" in progress and "1 of 1" in progress
    build()
    assert capsys.readouterr().err == ""


def test_failures_say_what_to_look_at(compilations, monkeypatch):
    with pytest.raises(CompileError, match=r"program.cpp:\n.*error.*nonsense"):
        build("nonsense x;")
    monkeypatch.setenv("SDFGXX_JOBS", "many")
    with pytest.raises(ValueError, match="SDFGXX_JOBS"):
        build()
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(CompileError, match="cannot run no-such-compiler.*set CXX"):
        build()


def test_the_limits_of_the_compiler_are_those_of_the_cmake_target():
    cmake = (Path(__file__).parents[3] / "cmake/package/constexpr_limits.cmake").read_text()
    lists = re.findall(r"^set\((\w+)_limits (.*)\)", cmake, re.MULTILINE)
    limits = {name: set(flags.split()) for name, flags in lists}
    for name, own in (("gnu", compiler._GNU_LIMITS), ("clang", compiler._CLANG_LIMITS)):
        assert limits[name] | limits["common"] <= {*compiler._FLAGS, *own}
