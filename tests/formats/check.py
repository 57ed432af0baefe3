"""Gives each format to its real reader, and compares what runs with the interpreter.

check.py WRITE_CASES COMPILER SEEDS source|pictures|dace [CASES TO COMPILE]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as xml
from html.parser import HTMLParser
from pathlib import Path

import numpy as np

DTYPES = {
    "float": "float32",
    "double": "float64",
    "half": "uint16",
    "bfloat16": "uint16",
    "complex<double>": "complex128",
}
HERE = Path(__file__).resolve().parent
IMAGE = "</script><img src=x onerror=alert(1)>"


class Argument:
    def __init__(self, case, line):
        self.role, self.name, self.type, *extents = line.split()
        self.case, self.shape = case, tuple(map(int, extents))

    def path(self, moment):
        return self.case / f"{self.name}.{moment}"

    def load(self, moment):
        dtype = DTYPES.get(self.type, self.type.removesuffix("_t"))
        return np.fromfile(self.path(moment), dtype).reshape(self.shape)

    def check(self, got):
        want, label = self.load("after"), f"{self.case.name}: {self.name}"
        if self.case.name.endswith("streams") and self.name == "kept":
            got, want = np.sort(got), np.sort(want)
        if self.type in ("float", "double", "complex<double>"):
            tolerance = 1e-5 if self.type == "float" else 1e-12
            np.testing.assert_allclose(got, want, tolerance, tolerance, err_msg=label)
        else:
            np.testing.assert_array_equal(got, want, err_msg=label)


def arguments_of(case):
    return [
        Argument(case, line)
        for line in (case / "arguments.txt").read_text().splitlines()
    ]


def is_opaque(case):
    return "only the program has" in (case / "program.sdfg").read_text()


def caller_of(case, machine):
    lines, passed, saved = [], [], []
    for own in arguments_of(case):
        shape = ", ".join(map(str, own.shape))
        cell = ("const " if own.role == "input" else "") + own.type
        lines.append(
            f'array<{cell}, {len(own.shape)}> a_{own.name}(extents{{{shape}}}, "{own.path("before")}");'
        )
        if own.role != "symbol":
            passed.append(f"a_{own.name}" + ("()" if own.role == "scalar" else ""))
        if own.role == "output":
            saved.append(f'a_{own.name}.save("{own.path(machine)}");')
    return "\n".join(
        ["void run() {", *lines, f"program({', '.join(passed)});", *saved, "}"]
    )


def check_source(cases, compiler):
    # The prelude's 16-bit floats take more room than the real ones.
    cases = [
        case for case in cases if case.name != "other_types" and not is_opaque(case)
    ]
    graph = json.loads((cases[0] / "program.sdfg").read_text())
    parts = [
        graph["attributes"]["global_code"]["frame"]["string_data"],
        "#define __global__",
    ]
    parts += [
        f'#include "{HERE}/machine.hpp"',
        "namespace sx { using namespace printed;",
    ]
    runs = [(case, machine) for case in cases for machine in ("cpu", "gpu")]
    for number, (case, machine) in enumerate(runs):
        parts += [
            f"namespace case_{number} {{",
            f'#include "{case}/{machine}.cpp"',
            caller_of(case, machine),
            "}",
        ]
    parts += [
        "}",
        "int main() {",
        *(f"sx::case_{number}::run();" for number in range(len(runs))),
        "}",
    ]
    main = cases[0].parent / "main.cpp"
    main.write_text("\n".join(parts))
    flags = ["-std=c++20", "-fwrapv", "-w"]
    subprocess.run([compiler, *flags, main, "-o", main.with_suffix("")], check=True)
    subprocess.run([main.with_suffix("")], check=True)
    for case, machine in runs:
        for own in arguments_of(case):
            if own.role == "output":
                own.check(own.load(machine))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = [], set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, words):
        self.words.append(words)


def check_pictures(cases):
    for case in cases:
        drawn = subprocess.run(
            ["dot", "-Tsvg", case / "program.dot"], check=True, capture_output=True
        )
        labels = "".join(xml.fromstring(drawn.stdout).itertext())
        text = (case / "program.html").read_text(encoding="utf-8")
        page = Page(text)
        pictures = [xml.fromstring(svg) for svg in re.findall("<svg.*?</svg>", text)]
        assert len(pictures) == 2 and page.tags.count("script") == 1, case.name
        assert "img" not in page.tags and not page.attributes & {
            "src",
            "href",
            "onerror",
        }, case.name
        if case.name == "awkward_names":
            for shown in (labels, "".join(pictures[0].itertext())):
                for name in (
                    IMAGE[:25],
                    "a\"b\\N */ 'c' \\x0a\\xff → {x}",
                    '<b>"&amp;\\',
                ):
                    assert name in shown, (name, shown)
            assert any(IMAGE in words for words in page.words)


def run_in_dace(case, graph):
    from dace.data import Array

    given, values = arguments_of(case), {}
    for own in given:
        cells = own.load("before")
        if own.role in ("symbol", "scalar"):
            values[own.name] = cells[()]
        else:
            strides = graph.arrays[own.name].strides
            values[own.name] = np.atleast_1d(cells).copy(
                "F" if strides[0] == 1 else "C"
            )
    for name, kept in graph.arrays.items():
        if isinstance(kept, Array) and not kept.transient and name not in values:
            values[name] = np.zeros(
                [values[str(extent)] for extent in kept.shape],
                kept.dtype.as_numpy_dtype(),
            )
    graph.compile()(**values)
    for own in given:
        if own.role == "output":
            own.check(values[own.name].reshape(own.shape))


def check_dace(cases, compiled):
    os.environ["DACE_compiler_cpu_args"] = "-O1 -fwrapv"
    import dace
    from dace.codegen.exceptions import CompilationError

    if not dace.__version__.startswith("1."):
        dace.Config.set("optimizer", "detect_control_flow", value=False)
    for number, case in enumerate(cases):
        print(case.name, flush=True)
        graph = dace.SDFG.from_file(str(case / "program.sdfg"))
        graph.validate()
        graph.name, graph.build_folder = f"case_{number}", str(case / "built")
        if not re.fullmatch(compiled, case.name) or (
            is_opaque(case) and case.name != "opaque"
        ):
            continue
        try:
            run_in_dace(case, graph)
        except CompilationError as failure:
            assert case.name == "opaque" and "only the program has" in str(failure), (
                failure
            )
        else:
            assert case.name != "opaque"


def main(write_cases, compiler, seeds, reader, compiled=".*"):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([write_cases, folder, seeds], check=True)
        cases = sorted(Path(folder).iterdir())
        os.chdir(folder)
        assert len(cases) > 6 * int(seeds)
        checks = {
            "source": lambda: check_source(cases, compiler),
            "pictures": lambda: check_pictures(cases),
            "dace": lambda: check_dace(cases, compiled),
        }
        checks[reader]()
        print(f"{reader}: {len(cases)} programs")


if __name__ == "__main__":
    main(*sys.argv[1:])
