"""The edge and angle maps that DOC and DOOBNet train on."""

import io
from dataclasses import replace
from typing import IO

import numpy as np

from bownership.arrays import Array
from bownership.core.matching import match_borders
from bownership.exports.format import FileExport
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind
from bownership.geometry.borders import Borders, trace_borders
from bownership.geometry.edge_pixels import draw_cracks


def orientation_maps(borders: Borders, in_front: Array) -> Array:
    """(2, H, W): 1 on the owner's border pixels, and there the angle."""
    return draw_cracks(borders, np.repeat(1.0 * in_front[0::2] - in_front[1::2], borders.lengths))


def _maps(subject: Subject) -> Array:
    found = subject.match
    if subject.full_size_mask is not subject.image.mask:
        borders = trace_borders(subject.full_size_mask)
        # The ids are the same, and the digest is of the small mask.
        unchecked = replace(subject.result, mask_digest=None)
        found = match_borders(unchecked, replace(subject.image, borders=borders))
    return orientation_maps(found.parts.borders, found.in_front())


def _encode(subject: Subject, ending: str) -> bytes:
    return encode_maps(_maps(subject), ending)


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

    for_scorer = {"edge": maps[0], "ori": maps[1]}  # DOOBNet's
    variables = {"edge": maps[0], "orientation": maps[1], "edge_ori": for_scorer}
    savemat(file, variables, do_compression=True)


def _write_npz(file: IO[bytes], maps: Array) -> None:
    np.savez_compressed(file, edge=maps[0], orientation=maps[1])


_WRITERS = {".h5": _write_hdf5, ".hdf5": _write_hdf5, ".mat": _write_mat, ".npz": _write_npz}
ORIENTATION = FileExport(
    kind=OutputKind("orientation map", tuple(_WRITERS), needs_ending=True),
    encode=_encode,
    array=_maps,
    can_be_truth=True,
)
