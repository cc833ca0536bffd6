"""The exports, by the names that `export` takes."""

from bownership.exports import border_table, cvat, openraster, order, orientation, rasters, svg

EXPORTS = {
    "csv": border_table.CSV,
    "order": order.ORDER,
    "orientation": orientation.ORIENTATION,
    "map": rasters.MAP,
    "cvat": cvat.CVAT,
    "ora": openraster.OPENRASTER,
    "depth": rasters.DEPTH,
    "svg": svg.SVG,
}
