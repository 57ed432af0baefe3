"""Holds each snippet of the manual to a marked region of a file that is compiled.

    snippets.py PROJECT_FOLDER [--write]

In a page, `<!-- examples/a.cpp#name -->` stands right above the snippet. In the file,
the region lies between two comments, `[name]` and `[/name]`.
"""

import re
import sys
import textwrap
from pathlib import Path

SNIPPET = re.compile(
    r"^(?P<head>(?:<!-- (?P<file>\S+)#(?P<name>\w+) -->\n)?```(?:cpp|cmake|fortran)\n)(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
MARK = re.compile(r"\s*(?://|#|!) \[(/?\w+)\]")


def region_of(source: Path, name: str) -> str:
    lines = source.read_text(encoding="utf-8").splitlines(keepends=True)
    marks = [
        mark[1] if (mark := MARK.fullmatch(line.rstrip())) else None for line in lines
    ]
    if marks.count(name) != 1 or marks.count(f"/{name}") != 1:
        raise LookupError(f"{source} must mark [{name}] and [/{name}] once each")
    inside = range(marks.index(name), marks.index(f"/{name}"))
    return textwrap.dedent("".join(lines[i] for i in inside if marks[i] is None))


def refreshed(project: Path, text: str) -> str:
    def quote(snippet: re.Match[str]) -> str:
        if snippet["file"] is None:
            raise LookupError(f"this snippet names no region:\n{snippet['code']}")
        code = region_of(project / snippet["file"], snippet["name"])
        return f"{snippet['head']}{code}```"

    return SNIPPET.sub(quote, text)


def main(project: Path, may_write: bool) -> int:
    snippets = faults = 0
    for page in [*project.glob("*.md"), *project.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        snippets += len(SNIPPET.findall(text))
        try:
            fresh = refreshed(project, text)
            if fresh != text and not may_write:
                raise LookupError("a snippet differs from its region; run ./dev format")
        except (LookupError, OSError) as fault:
            print(f"FAILED {page.name}: {fault}")
            faults += 1
            continue
        if fresh != text:
            page.write_text(fresh, encoding="utf-8")
    print(f"{snippets} snippets, {faults} pages with faults")
    return 1 if faults > 0 or snippets == 0 else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:] == ["--write"]))
