"""Under several ranks, rank 0 compiles and the others load.

They meet in PyTorch's key-value store and not in a collective, since a rank may have a
graph that rank 0 never sees. After a while, such a rank compiles for itself.
"""

import hashlib
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import torch.distributed as dist

from sdfgxx_torch.errors import CompileError
from sdfgxx_torch.running.cache import Entry

SECONDS_FOR_RANK_0_TO_ARRIVE = 60.0
_LONGEST_VALUE = 1 << 22  # The store takes 8 MB at most.
_attempts: Counter[str] = Counter()


def build_once(entries: list[Entry], build: Callable[[list[Entry]], None]) -> None:
    if not (
        entries and dist.is_available() and dist.is_initialized() and dist.get_world_size() > 1
    ):
        return build(entries)
    topic = hashlib.sha256("".join(entry.key for entry in entries).encode()).hexdigest()
    _attempts[topic] += 1
    shared = dist.distributed_c10d._get_default_store()
    store = dist.PrefixStore(f"sdfgxx/{topic}/{_attempts[topic]}", shared)
    (_lead if dist.get_rank() == 0 else _follow)(store, entries, build)


def _lead(store: Any, entries: list[Entry], build: Callable[[list[Entry]], None]) -> None:
    store.set("started", "")
    try:
        build(entries)
        for entry in entries:
            library = entry.library.read_bytes()
            starts = range(0, len(library), _LONGEST_VALUE)
            for number, start in enumerate(starts):
                store.set(f"{entry.key}/{number}", library[start : start + _LONGEST_VALUE])
            store.set(entry.key, str(len(starts)))
    except BaseException as failure:
        store.set("verdict", f"sdfgxx: rank 0 failed to compile: {failure!r}")
        raise
    store.set("verdict", "")


def _appears(store: Any, key: str, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not store.check([key]):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _follow(store: Any, entries: list[Entry], build: Callable[[list[Entry]], None]) -> None:
    is_cached = all(entry.is_whole() for entry in entries)
    # A rank that ran ahead into a collective would not learn of rank 0's failure.
    must_wait = not is_cached or any(entry.source.uses_mpi for entry in entries)
    if not must_wait or not _appears(store, "started", SECONDS_FOR_RANK_0_TO_ARRIVE):
        return build(entries)
    if not _appears(store, "verdict", dist.default_pg_timeout.total_seconds()):
        raise CompileError("sdfgxx: rank 0 began to compile, and has not answered since")
    if failure := store.get("verdict").decode():
        raise CompileError(failure)
    for entry in entries:
        if not entry.is_whole():
            count = int(store.get(entry.key))
            entry.adopt(b"".join(store.get(f"{entry.key}/{n}") for n in range(count)))
