"""MPI communicators for PyTorch's process groups."""

import atexit
import ctypes
import functools
import os
import sys

import torch.distributed as dist

from sdfgxx_torch.running.compiler import SUPPORT, Source

_SIZE_VARIABLES = "OMPI_COMM_WORLD_SIZE", "PMI_SIZE"


def started_the_ranks() -> bool:
    """Whether this job came from `mpirun` or its like."""
    sizes = {os.environ.get(name) for name in _SIZE_VARIABLES}
    return dist.is_initialized() and str(dist.get_world_size()) in sizes


def helper_source() -> Source:
    return Source((SUPPORT / "sdfgxx_torch/communicator.cpp").read_text(), uses_mpi=True)


def _finish(helper: ctypes.CDLL) -> None:
    # After an uncaught exception, it would wait for ranks that wait for this one.
    if not hasattr(sys, "last_value") or hasattr(sys, "ps1"):
        helper.sdfgxx_finish()


@functools.cache
def _helper(library: str) -> ctypes.CDLL:
    # The plug-ins of Open MPI look its symbols up globally.
    helper = ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
    helper.sdfgxx_is_started.restype = helper.sdfgxx_start.restype = ctypes.c_bool
    if not helper.sdfgxx_is_started():
        atexit.register(_finish, helper)
    if not helper.sdfgxx_start(dist.get_rank(), dist.get_world_size()):
        raise RuntimeError("sdfgxx: give each process the same rank in PyTorch as in MPI")
    return helper


@functools.cache
def _communicator(library: str, ranks: tuple[int, ...]) -> int:
    members = (ctypes.c_int * len(ranks))(*ranks)
    return int(_helper(library).sdfgxx_communicator_of(members, len(ranks)))


def communicator_of(library: str, group_name: str) -> int:
    """Its Fortran handle. Every member of the group must ask."""
    # Not remembered, since a name may stand for another group once this one is destroyed.
    group = dist.distributed_c10d._resolve_process_group(group_name)
    return _communicator(library, tuple(dist.get_process_group_ranks(group)))
