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
from bownership.geometry.outlines import find_outlines

_TANGENT_UNITS = 4


def orientation_maps(borders: Borders, in_front: Array) -> Array:
    """(2, H, W): 1 on the owner's border pixels, and there the angle with the owner on its left.

    The angle is atan2(dy, dx) with y pointing down, in (-pi, pi].
    """
    maps = np.zeros((2, *borders.regions.mask.shape), np.float32)
    if not len(borders):
        return maps
    border, centre, step = borders.crack_centres()
    along = np.arange(len(border)) + border - borders.offsets[border] + 0.5
    reach = max(2, _TANGENT_UNITS * borders.regions.unit)
    around = along + np.array([[-reach], [reach]])
    around = np.where(borders.closed[border], around, np.clip(around, 0, borders.lengths[border]))
    behind, ahead = find_outlines(borders).walk(2 * border, around)
    sign = in_front[2 * border].astype(int) - in_front[2 * border + 1]
    x, y = (centre + sign[:, None] * step[:, ::-1] * [0.5, -0.5]).astype(int)[sign != 0].T
    maps[0, y, x], maps[1, y, x] = 1, np.angle((ahead - behind) * sign + 0j)[sign != 0]
    return maps


def _encode(subject: Subject, ending: str) -> bytes:
    borders, in_front = subject.image.borders, subject.in_front
    if subject.full_size_mask is not subject.image.mask:
        borders = trace_borders(subject.full_size_mask)
        # The ids are the same, and the digest is of the small mask.
        unchecked = replace(subject.result, mask_digest=None)
        in_front = match_borders(unchecked, replace(subject.image, borders=borders)).in_front()
    packed = io.BytesIO()  # h5py crashes if a write to disk fails
    _WRITERS[ending](packed, orientation_maps(borders, in_front))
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
