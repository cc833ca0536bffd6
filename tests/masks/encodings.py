"""One mask, written as each kind of tool would write it."""

import json

import h5py
import numpy as np
from PIL import Image
from pycocotools import mask as coco
from scipy.io import savemat


def runs(flat):
    edges = np.flatnonzero(np.diff(flat, prepend=False))
    return np.diff(edges, prepend=0, append=len(flat)).tolist()


def compressed(inside):
    encoded = coco.encode(np.asfortranarray(inside, np.uint8))
    return {"size": encoded["size"], "counts": encoded["counts"].decode()}


def uncompressed(inside):
    return {"size": inside.shape, "counts": runs(inside.T.ravel())}


def objects(mask):
    return [(region, mask == region) for region in np.unique(mask).tolist()]


def colours(mask):
    return np.dstack([mask, 0 * mask, 0 * mask])


def palette(path, mask):
    image = Image.fromarray(mask)
    image.putpalette([7] * 768)  # all alike, so only the indices can tell the regions apart
    image.save(path)


def seg(path, mask):
    lines = ["format ascii cr", f"width {mask.shape[1]}", f"height {len(mask)}", "data"]
    for y, row in enumerate(mask):
        starts = np.flatnonzero(np.diff(row, prepend=-1))
        lines += [
            f"{row[a]} {y} {a} {b - 1}"
            for a, b in zip(starts, [*starts[1:], len(row)], strict=True)
        ]
    path.write_text("\r\n".join(lines))


def mat(path, *masks):
    cells = np.array([[{"Segmentation": mask, "Boundaries": mask * 0} for mask in masks]], object)
    savemat(path, {"groundTruth": cells})


def mat73(path, *masks):
    with h5py.File(path, "w", userblock_size=512) as file:
        people = [file.create_group(f"#refs#/{number}") for number in range(len(masks))]
        for person, mask in zip(people, masks, strict=True):
            person["Segmentation"] = mask.T
        file["groundTruth"] = np.array([[person.ref] for person in people], h5py.ref_dtype)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def coco_document(shape, annotations, name="coffee.jpg"):
    return {
        "images": [
            {"id": 5, "file_name": f"some/where/{name}", "height": shape[0], "width": shape[1]}
        ],
        "annotations": [{"image_id": 5, "category_id": 1, **record} for record in annotations],
        "categories": [{"id": 1, "name": "thing"}],
    }


def instances(path, mask):
    kinds = (compressed, uncompressed)
    records = [{"id": n, "segmentation": kinds[n % 2](inside)} for n, inside in objects(mask)]
    path.write_text(json.dumps(coco_document(mask.shape, records)))


def panoptic(path, mask):
    path.with_suffix("").mkdir()
    Image.fromarray(colours(mask)).save(path.with_suffix("") / "coffee.png")
    segments = [{"id": region, "category_id": 1} for region, _ in objects(mask)]
    path.write_text(
        json.dumps(
            coco_document(mask.shape, [{"file_name": "coffee.png", "segments_info": segments}])
        )
    )


def sam_list(path, mask):
    path.write_text(
        json.dumps([{"segmentation": compressed(inside)} for _, inside in objects(mask)])
    )


def sam_folder(path, mask):
    path.mkdir()
    (path / "metadata.csv").write_text("id,area\n")
    for region, inside in objects(mask):
        Image.fromarray(inside).convert("L").save(path / f"{region}.png")


def cvat(path, mask):
    height, width = mask.shape
    shapes = "".join(
        f'<mask label="thing" rle="{str(runs(inside.ravel()))[1:-1]}" left="0" top="0" '
        f'width="{width}" height="{height}"/>'
        for _, inside in objects(mask)
    )
    path.write_text(
        f'<annotations><image name="coffee.jpg" width="{width}" height="{height}">'
        f"{shapes}</image></annotations>"
    )


def image(convert):
    return lambda path, mask: Image.fromarray(convert(mask)).save(path)


LOSSLESS = {
    "8.png": image(lambda mask: mask),
    "16.png": image(lambda mask: mask.astype(np.uint16)),
    "16.TIF": image(lambda mask: mask.astype(np.uint16)),
    "32.tiff": image(lambda mask: mask.astype(np.int32)),
    "float.tif": image(lambda mask: mask.astype(np.float32)),
    "rgb.png": image(colours),
    "rgba.png": image(lambda mask: np.dstack([colours(mask), np.full_like(mask, 255)])),
    "palette.png": palette,
    "ids.npy": lambda path, mask: np.save(path, mask.astype(">i8")),
    "stack.npy": lambda path, mask: np.save(path, [inside for _, inside in objects(mask)]),
    "bsds.seg": seg,
    "bsds.mat": mat,
    "plain.mat": lambda path, mask: savemat(path, {"labels": mask.astype(float), "count": 6}),
    "v73.mat": mat73,
    "instances.json": instances,
    "panoptic.json": panoptic,
    "sam.json": sam_list,
    "sam": sam_folder,
    "cvat.xml": cvat,
}


def berkeley_labels(folder, name):
    """A tiny `.seg` file, and a `.fg` file that has its right region in front."""
    seg(folder / f"{name}.seg", np.array([[0, 0, 1], [0, 0, 1]]))
    signs = np.array([[0, -1, 1], [0, -1, 1]], "<f8")
    head = b"MATRIX ARRAY 2\n" + np.array([2, 3], "<i4").tobytes()
    (folder / f"{name}-100.fg").write_bytes(head + signs.T.tobytes())
