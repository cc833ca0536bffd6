"""The exports, by the names that `export` takes."""

from bownership.errors import InputError
from bownership.exports import (
    coco,
    cvat,
    layer_files,
    openraster,
    order,
    orientation,
    photoshop,
    rasters,
    svg,
    tables,
)
from bownership.exports.choices import Choices
from bownership.exports.format import FileExport, FolderExport, JoinedExport

AnyExport = FileExport | FolderExport | JoinedExport

EXPORTS: dict[str, AnyExport] = {
    "pairs": tables.PAIRS,
    "csv": tables.CSV,
    "order": order.ORDER,
    "coco": coco.COCO,
    "cvat": cvat.CVAT,
    "ora": openraster.OPENRASTER,
    "psd": photoshop.PHOTOSHOP,
    "layers": layer_files.LAYERS,
    "depth": rasters.DEPTH,
    "orientation": orientation.ORIENTATION,
    "map": rasters.MAP,
    "svg": svg.SVG,
}


def choose_export(to: str, choices: Choices) -> AnyExport:
    if to not in EXPORTS:
        raise InputError(f"cannot export to {to!r}; the formats are {', '.join(EXPORTS)}")
    for name, value in vars(choices).items():
        if value and name not in EXPORTS[to].takes:
            takers = ", ".join(other for other, each in EXPORTS.items() if name in each.takes)
            raise InputError(f"`{name}=` does nothing for {to}; it is for {takers}")
    return EXPORTS[to]
