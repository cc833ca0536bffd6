"""Many images at once: on all cores or on a Dask cluster, resuming where a run stopped."""

from bownership.batch.folders import Report, label_folder, segment_folder

__all__ = ["Report", "label_folder", "segment_folder"]
