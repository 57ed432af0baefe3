"""Runs clang-tidy on every source of a compilation database.

    clang_tidy.py BUILD_FOLDER JOBS [--quick] [REGEX]

Most of a source's time goes to the library's headers, so neighbours are joined into one
unit, each in its own namespace. If a unit fails, its sources are checked one by one.
With --quick, only a few units instantiate the library's launchers.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONFIGURATION = ROOT / ".clang-tidy"
UNLAUNCHED = ROOT / "tests/structure/unlaunched.hpp"
# Between them, these launch on the CPU, the emulated GPU, the interpreter and MPI.
ALWAYS_LAUNCHED = re.compile(
    "/(examples/manual|tests/gpu_programs|tests/acceptance/mpi)/"
)
SOURCES_PER_UNIT = 12  # More would save little, and take gigabytes.

# What would break inside a namespace, change how the next source is checked, or must not see
# an adapter that another source includes.
NEEDS_OWN_UNIT = re.compile(
    r"^(#pragma (GCC|clang)|#define DOCTEST|TYPE_TO_STRING|template <>|cublas\w+ cublas"
    r"|#include <Eigen/"
    r"|namespace [\w:]+ \{|\w+\*? (operator new|\w+::\w+)\()",
    re.MULTILINE,
)


@dataclass
class Unit:
    sources: list[Path]
    flags: tuple[str, ...]


def flags_by_source(build: Path) -> dict[Path, tuple[str, ...]]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"])] = tuple(words[1 : words.index("-o")])
    return flags


def plan_units(build: Path, wanted: str) -> list[Unit]:
    units = []
    neighbours = defaultdict(list)
    for source, flags in sorted(flags_by_source(build).items()):
        if not re.search(wanted, str(source)):
            continue
        if NEEDS_OWN_UNIT.search(source.read_text()):
            units.append(Unit([source], flags))
        else:
            neighbours[source.parent, flags].append(source)
    for (_, flags), sources in neighbours.items():
        count = 1 + (len(sources) - 1) // SOURCES_PER_UNIT
        units += [Unit(sources[first::count], flags) for first in range(count)]
    return sorted(units, key=lambda unit: -len(unit.sources))


def join(sources: list[Path], joined: Path) -> None:
    """Copies the sources, since some checks look only at the main file."""
    texts = [source.read_text() for source in sources]
    includes = re.findall(r'^#include [<"].*?[>"]', "\n".join(texts), re.MULTILINE)
    header = joined.with_suffix(".hpp")
    header.write_text("\n".join(dict.fromkeys(includes)) + "\n")

    lines = [f'#include "{header}"']
    for number, text in enumerate(texts):
        own_macros = re.findall(r"^#define (\w+)", text, re.MULTILINE)
        # Only the real main may leave out its return.
        body = text.replace("\nint main(", "\nauto main(")
        lines += [f"namespace source_{number} {{", body, "}"]
        # Any #undef also restarts the search for duplicate includes.
        lines += [f"#undef {macro}" for macro in [*own_macros, "END_OF_SOURCE"]]
    joined.write_text("\n".join(lines) + "\n")


def findings(source: Path, *flags: str) -> str:
    """Empty if there are none."""
    command = ["clang-tidy-19", "--quiet", f"--config-file={CONFIGURATION}"]
    command += [str(source), "--", *flags, "-fno-caret-diagnostics"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    return f"FAILED {source}\n{result.stdout}{result.stderr}"


def may_skip_launchers(unit: Unit) -> bool:
    uses_library = any("sx::" in source.read_text() for source in unit.sources)
    return uses_library and not ALWAYS_LAUNCHED.search(str(unit.sources[0]))


def is_clean(unit: Unit, joined: Path, is_quick: bool) -> bool:
    shortcut = (
        [f"--include={UNLAUNCHED}"] if is_quick and may_skip_launchers(unit) else []
    )
    together, whole = "", unit.sources[0]
    if len(unit.sources) > 1:
        join(unit.sources, whole := joined)
    if whole == joined or shortcut:
        together = findings(
            whole, *unit.flags, *shortcut, f"-iquote{unit.sources[0].parent}"
        )
        if not together:
            return True
    alone = "".join(findings(source, *unit.flags) for source in unit.sources)
    if together and not alone:
        reason = together.splitlines()[1:2]
        print(f"Lint is slower, since {whole} fails only with its shortcuts:", *reason)
    print(alone, end="", flush=True)
    return not alone


def main(build: str, jobs: str, *rest: str) -> int:
    is_quick = "--quick" in rest
    wanted = next((word for word in rest if word != "--quick"), ".")
    units = plan_units(Path(build), wanted)
    if not units:
        sys.exit(f"no source matches '{wanted}'")
    folder = Path(build).resolve() / "units"
    folder.mkdir(exist_ok=True)
    joined = [folder / f"{number}.cpp" for number in range(len(units))]
    with ThreadPoolExecutor(int(jobs)) as pool:
        verdicts = list(pool.map(is_clean, units, joined, repeat(is_quick)))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
