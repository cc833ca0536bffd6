"""The formats of mask, and the choice among them."""

from bownership.errors import InputError
from bownership.masks import bsds, coco, cvat, label_image, labelme, sam, yolo
from bownership.masks.format import FOLDER, MaskFile, MaskFormat

# In the order of preference, where several files have a photo's name.
MASK_FORMATS = (
    label_image.LABEL_IMAGE,
    label_image.NPY,
    bsds.SEG,
    bsds.MAT,
    sam.SAM_LIST,
    labelme.LABELME,
    coco.COCO,
    cvat.CVAT,
    yolo.YOLO,
    sam.SAM_FOLDER,
    label_image.OTHER_IMAGE,
)


def format_of(file: MaskFile) -> MaskFormat:
    ending = FOLDER if file.path.is_dir() else file.path.suffix.lower()
    # Pillow knows images by their content, so an unknown ending is left to it.
    candidates = [f for f in MASK_FORMATS if ending in f.endings] or [label_image.OTHER_IMAGE]
    for candidate in candidates:
        if candidate.recognises(file):
            return candidate
    if ending == ".json" and "borders" in file.json:
        raise InputError("is an ownership file, not a mask")
    raise InputError(f"is not a mask from {' or '.join(each.name for each in candidates)}")
