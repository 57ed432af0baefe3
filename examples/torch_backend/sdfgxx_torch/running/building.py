"""Builds the libraries of a graph side by side, and says so if that takes long."""

import os
import sys
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path

from sdfgxx_torch.running import ranks
from sdfgxx_torch.running.cache import Entry
from sdfgxx_torch.running.compiler import Source

SECONDS_BETWEEN_REPORTS = 10.0
_MOST_JOBS = 4  # Each may take 2 GB.


def _jobs() -> int:
    wanted = os.environ.get("SDFGXX_JOBS", "")
    if wanted and not (wanted.isdecimal() and int(wanted) > 0):
        raise ValueError(f"sdfgxx: SDFGXX_JOBS must be a positive number, not {wanted!r}")
    return int(wanted or min(os.cpu_count() or 1, _MOST_JOBS))


def _build(entries: list[Entry], title: str) -> None:
    start, pool = time.monotonic(), ThreadPoolExecutor(_jobs())
    try:
        pending = {pool.submit(entry.build) for entry in entries if not entry.is_whole()}
        count = len(pending)
        while pending:
            done, pending = wait(pending, SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION)
            for job in done:
                job.result()
            if (seconds := time.monotonic() - start) >= SECONDS_BETWEEN_REPORTS:
                progress = f"{count - len(pending)} of {count} programs, {seconds:.0f} s"
                print(f"sdfgxx: compiling {title}: {progress}", file=sys.stderr, flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def libraries_of(sources: list[Source], title: str) -> list[Path]:
    entries = [Entry(source) for source in sources]
    ranks.build_once(entries, lambda own: _build(own, title))
    return [entry.library for entry in entries]
