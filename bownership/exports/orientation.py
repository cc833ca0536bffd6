"""The edge and angle maps that DOC and DOOBNet train on."""

import io
from dataclasses import replace
from typing import IO

import numpy as np

from bownership.arrays import Array
from bownership.core.matching import match_borders
from bownership.exports.format import Export
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind
from bownership.geometry.borders import Borders, trace_borders
from bownership.geometry.edge_pixels import draw_cracks


def orientation_maps(borders: Borders, in_front: Array) -> Array:
    """(2, H, W): 1 on the owner's border pixels, and there the angle."""
    return draw_cracks(borders, np.repeat(1.0 * in_front[0::2] - in_front[1::2], borders.lengths))


def _encode(subject: Subject, ending: str) -> bytes:
    found = subject.match
    if subject.full_size_mask is not subject.image.mask:
        borders = trace_borders(subject.full_size_mask)
        # The ids are the same, and the digest is of the small mask.
        unchecked = replace(subject.result, mask_digest=None)
        found = match_borders(unchecked, replace(subject.image, borders=borders))
    return encode_maps(orientation_maps(found.parts.borders, found.in_front()), ending)


def encode_maps(maps: Array, ending: str) -> bytes:
    """The (2, H, W) edge and angle maps."""
    packed = io.BytesIO()  # h5py crashes if a write to disk fails
    _WRITERS[ending](packed, maps)
    return packed.getvalue()


def _write_hdf5(file: IO[bytes], maps: Array) -> None:
    import h5py

    with h5py.File(file, "w") as store:
        store.create_dataset("label", data=maps[None], compression="gzip")


def _write_mat(file: IO[bytes], maps: Array) -> None:
    from scipy.io import savemat

    savemat(file, {"edge": maps[0], "orientation": maps[1]}, do_compression=True)


def _write_npz(file: IO[bytes], maps: Array) -> None:
    np.savez_compressed(file, edge=maps[0], orientation=maps[1])


_WRITERS = {".h5": _write_hdf5, ".hdf5": _write_hdf5, ".mat": _write_mat, ".npz": _write_npz}
ORIENTATION = Export(
    OutputKind("orientation map", tuple(_WRITERS), needs_ending=True), _encode, can_be_truth=True
)
