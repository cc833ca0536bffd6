"""The formats of mask, and the choice among them."""

from pathlib import Path

from bownership.errors import InputError
from bownership.files.unread import refuse_unread
from bownership.masks import (
    bsds,
    cityscapes,
    coco,
    cvat,
    label_image,
    label_studio,
    labelme,
    sam,
    yolo,
)
from bownership.masks.format import FOLDER, MaskFile, MaskFormat, starts_like

# In the order of preference, where several files have a photo's name.
MASK_FORMATS = (
    label_image.LABEL_IMAGE,
    label_image.NPY,
    bsds.SEG,
    bsds.MAT,
    labelme.LABELME,
    cityscapes.CITYSCAPES,
    label_studio.LABEL_STUDIO,
    coco.COCO,
    sam.SAM_LIST,
    cvat.CVAT,
    yolo.YOLO,
    sam.SAM_FOLDER,
    label_image.OTHER_IMAGE,
)
# JSON that holds no mask that we read, by a key that it has.
_OTHER_JSON = {
    "borders": "is an ownership file, not a mask",
    "annotation": "is ADE20K's list of objects; give the _seg.png beside it",
    "_via_img_metadata": "is a VIA project; export it from VIA as COCO",
    "objects": "may be from Supervisely, which bownership does not read; export it as COCO",
}


def formats_for(path: Path) -> list[MaskFormat]:
    ending = FOLDER if path.is_dir() else path.suffix.lower()
    # Pillow knows images by their content, so an unknown ending is left to it.
    return [each for each in MASK_FORMATS if ending in each.endings] or [label_image.OTHER_IMAGE]


def format_of(file: MaskFile) -> MaskFormat:
    refuse_unread(file.path)
    candidates = formats_for(file.path)
    for candidate in candidates:
        if candidate.recognises(file):
            return candidate
    if file.path.suffix.lower() == ".json":
        for key in file.first_record.keys() & _OTHER_JSON:
            raise InputError(_OTHER_JSON[key])
        if not file.json:
            raise InputError("holds no masks")
    *names, last = (each.name for each in candidates)
    raise InputError(f"is not a mask from {', '.join(names)} or {last}; export it as COCO")


def looks_like_mask(path: Path) -> bool:
    """A file with a photo's name may as well be a caption, a list of boxes or an earlier result."""
    ending = path.suffix.lower()
    signs = [each.signs[ending] for each in MASK_FORMATS if ending in each.signs]
    return b"" in signs or (bool(signs) and starts_like(path, b"|".join(signs)))
