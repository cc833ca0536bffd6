"""The edge and angle maps that DOC and DOOBNet train on."""

from pathlib import Path

import numpy as np

from bownership.arrays import Array
from bownership.errors import OutputError
from bownership.files.atomic import writing
from bownership.geometry.borders import Borders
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


def write_orientation(path: Path, maps: Array) -> None:
    if path.suffix.lower() not in (".h5", ".hdf5", ".mat", ".npz"):
        raise OutputError(f"{path}: name orientation maps with the ending .h5, .mat or .npz")
    with writing(path) as file:
        if path.suffix.lower() == ".npz":
            np.savez_compressed(file, edge=maps[0], orientation=maps[1])
        elif path.suffix.lower() == ".mat":
            from scipy.io import savemat

            savemat(file, {"edge": maps[0], "orientation": maps[1]}, do_compression=True)
        else:
            import h5py

            with h5py.File(file, "w") as store:
                store.create_dataset("label", data=maps[None], compression="gzip")
