"""Runs one function over many items: on all cores, or on a Dask cluster."""

from bownership.workers.cores import available_cores, one_blas_thread
from bownership.workers.pool import KILLED, run_all
from bownership.workers.progress import Progress, no_progress, with_progress

__all__ = [
    "KILLED",
    "Progress",
    "available_cores",
    "no_progress",
    "one_blas_thread",
    "run_all",
    "with_progress",
]
