"""Draws every speed-up in the tables of the performance page as a bar.

plot.py docs/performance.md > docs/speed.svg
"""

import math
import re
import sys
import textwrap
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, ROW, PARITY, PER_DOUBLING = 900, 19, 500, 46


@dataclass
class Bar:
    section: str
    label: str
    speed_up: float


def bars_in(page: str) -> list[Bar]:
    bars = []
    section = kernel = ""
    header: list[str] = []
    for line in page.splitlines():
        if line.startswith("## "):
            section = line[3:]
        cells = [cell.strip().replace("`", "") for cell in line.split("|")[1:-1]]
        header = (header or cells) if cells else []
        row = dict(zip(header, cells, strict=True))
        if figure := re.fullmatch(r"([\d.]+)×", row.get("Speed-up", "")):
            kernel = textwrap.shorten(cells[0] or kernel, 50, placeholder="…")
            peer = textwrap.shorten(row.get("Peer", ""), 20, placeholder="…")
            bars.append(
                Bar(section, f"{kernel} · {peer}" if peer else kernel, float(figure[1]))
            )
    return bars


def x_of(speed_up: float) -> int:
    return round(PARITY + PER_DOUBLING * math.log2(speed_up))


def draw(bars: list[Bar]) -> str:
    parts, section, y = [], "", 2 * ROW
    for bar in bars:
        if bar.section != section:
            section, y = bar.section, y + ROW + 6
            parts.append(
                f'<text x="8" y="{y - 6}" font-weight="bold">{escape(section)}</text>'
            )
        left, right = sorted((PARITY, x_of(bar.speed_up)))
        colour = "#2f8a5f" if bar.speed_up >= 1 else "#c25b5b"
        parts += [
            f'<text x="20" y="{y + 11}">{escape(bar.label)}</text>',
            f'<rect x="{left}" y="{y}" width="{max(right - left, 1)}" height="13" fill="{colour}"/>',
            f'<text x="{right + 5}" y="{y + 11}">{bar.speed_up:g}×</text>',
        ]
        y += ROW
    grid = [
        f'<path d="M{x_of(tick)} 44V{y}" stroke="{"#52606d" if tick == 1 else "#e4e7eb"}"/>'
        f'<text x="{x_of(tick)}" y="38" text-anchor="middle">{tick}×</text>'
        for tick in (1, 2, 4, 8, 16, 32, 64, 128)
    ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 8}" '
        'font-family="sans-serif" font-size="12" fill="#1f2933">'
        '<rect width="100%" height="100%" fill="#fff"/>'
        f'<text x="{PARITY}" y="18">Speed-up over the peer, on a log scale</text>'
    )
    return "\n".join([head, *grid, *parts, "</svg>"])


if __name__ == "__main__":
    print(draw(bars_in(Path(sys.argv[1]).read_text(encoding="utf-8"))))
