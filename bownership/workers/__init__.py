"""Runs one function over many items: on all cores, or on a Dask cluster."""

from bownership.workers.pool import Progress, available_cores, no_progress, one_blas_thread, run_all

__all__ = ["Progress", "available_cores", "no_progress", "one_blas_thread", "run_all"]
