"""Runs the C++ compiler. Only paths of the cache reach its command line."""

import functools
import hashlib
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sdfgxx_torch.errors import CompileError

_PACKAGE = Path(__file__).resolve().parent.parent
SUPPORT = _PACKAGE / "cpp"
_FLAGS = """-std=c++20 -O2 -march=native -fopenmp -shared -fPIC -fvisibility=hidden
    -ftemplate-depth=2048 -fconstexpr-depth=2048 -DSDFGXX_RAISED_LIMITS""".split()
_GNU_LIMITS = "-fconstexpr-ops-limit=4294967296", "-fconstexpr-loop-limit=16777216"
_CLANG_LIMITS = "-fconstexpr-steps=1073741824", "-fbracket-depth=2048"


@dataclass(frozen=True)
class Source:
    text: str
    uses_mpi: bool = False


def library_headers() -> Path:
    """A wheel carries them, and a checkout has them at its root."""
    installed = _PACKAGE / "include"
    return installed if installed.is_dir() else _PACKAGE.parents[2] / "include"


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as failure:
        cure = "set CXX to a C++20 compiler, and MPICXX to its MPI wrapper"
        raise CompileError(
            f"sdfgxx: cannot run {command[0]} ({failure.strerror}); {cure}"
        ) from None


class Compiler:
    def __init__(self, program: str, extra_flags: str) -> None:
        start = [*shlex.split(program), *_FLAGS, *shlex.split(extra_flags)]
        probe = _run([*start, "-x", "c++", "-dM", "-E", "-"])
        if probe.returncode != 0:
            raise CompileError(f"sdfgxx: {shlex.join(start)} fails:\n{probe.stderr}")
        limits = _CLANG_LIMITS if "__clang__" in probe.stdout else _GNU_LIMITS
        self._command = [*start, *limits, f"-I{library_headers()}", f"-I{SUPPORT}"]
        # The macros name the compiler's version and the processor's features.
        self._digest = hashlib.sha256(repr((start, sorted(probe.stdout.split("\n")))).encode())
        for folder in (library_headers(), SUPPORT):
            for header in sorted(folder.rglob("*.hpp")):
                self._digest.update(header.read_bytes())

    def key(self, text: str) -> str:
        digest = self._digest.copy()
        digest.update(text.encode())
        return digest.hexdigest()[:32]

    def compile(self, source: Path, library: Path) -> None:
        done = _run([*self._command, str(source), "-o", str(library)])
        if done.returncode != 0:
            lines = done.stderr.splitlines()
            errors = [line[:400] for line in [x for x in lines if "error" in x] or lines]
            summary = "\n".join(errors[:5]) or f"It ended with status {done.returncode}."
            raise CompileError(f"sdfgxx: cannot compile {source}:\n{summary}")


_compiler = functools.cache(Compiler)


def compiler_for(source: Source) -> Compiler:
    variable, usual = ("MPICXX", "mpicxx") if source.uses_mpi else ("CXX", "g++")
    return _compiler(os.environ.get(variable) or usual, os.environ.get("SDFGXX_CXXFLAGS", ""))
