"""Calls, parentheses and lines of C++."""

import re
import textwrap
from collections.abc import Iterable


def _outermost(text: str) -> str:
    """Without what is in brackets."""
    depth, kept = 0, []
    for character in text:
        depth -= character in ")]}"
        kept += [character] if depth == 0 else []
        depth += character in "([{"
    return "".join(kept)


def bare(text: str) -> str:
    return text[1:-1] if _outermost(text) == "()" else text


def enclosed(text: str) -> str:
    """Safe as an operand of anything."""
    return (
        text
        if re.fullmatch(r"[\w:.()\[\]]+", re.sub(r"\b<[^<>]*>", "", _outermost(text)))
        else f"({text})"
    )


def call(function: str, *arguments: object) -> str:
    return f"{function}({listed(bare(str(argument)) for argument in arguments)})"


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def wrapped(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return textwrap.fill(
        line, 120, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
