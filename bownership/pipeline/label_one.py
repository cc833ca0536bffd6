"""Labels one image, from files to files."""

from dataclasses import replace
from pathlib import Path

from bownership.core import ownership_file
from bownership.core.image import SegmentedImage
from bownership.core.reading import DEFAULT_OPTIONS, MaskOptions
from bownership.core.result import Ownership
from bownership.errors import InputError
from bownership.files.images import PICTURE_ENDINGS, encode_image
from bownership.files.outputs import Guard, OutputKind, Rule, refuse_inputs
from bownership.masks.fitting import read_image
from bownership.masks.folders import MADE_MASK_ENDING
from bownership.masks.png import encode_segmentation
from bownership.masks.sources import locate_mask
from bownership.models.base import Model
from bownership.pipeline.label import label_image

OVERLAY = OutputKind("overlay", PICTURE_ENDINGS, needs_ending=True)


def label_to_files(
    photo: Path | None,
    mask: Path | None,
    output: Path | None,
    overlay: Path | None,
    model: Model,
    rule: Rule,
    *,
    explain: bool = False,
    options: MaskOptions = DEFAULT_OPTIONS,
    names: dict[int, str] | None = None,
) -> tuple[Ownership, list[Path]]:
    """Returns the result and the files written. A mask that had to be made goes beside `output`."""
    named = photo or mask
    if named is None:
        raise InputError("give a photo, a `mask=` or both")
    if output is None or output.is_dir():
        output = (output or Path()) / f"{named.stem}{ownership_file.DEFAULT_ENDING}"
    source = mask and locate_mask(mask, photo, options)
    guard = Guard(rule, [photo, *(source.files() if source else ()), *model.files()])
    picture = overlay and guard.claim(overlay, OVERLAY)
    file = guard.claim(output, ownership_file.PREDICTION, "predictions")
    written = [output, *([overlay] if overlay else [])]
    if source:
        image = read_image(photo, source, options)
        refuse_inputs(written, image.other_files)
    else:
        short = output.name.removesuffix(ownership_file.DEFAULT_ENDING)
        made = output.with_name((output.stem if short == output.name else short) + MADE_MASK_ENDING)
        image = _segmented(named, made, model, guard)
        written.append(made)
    result = label_image(replace(image, names=names or image.names), model, explain)
    if picture:
        picture.write(encode_image(result.overlay(), picture.ending))
    file.write(ownership_file.encode(result, output.parent))
    return result, written


def _segmented(photo: Path, path: Path, model: Model, guard: Guard) -> SegmentedImage:
    # These are slow to import, and most runs have a mask.
    from bownership.datasets.mask_users import MaskUsers
    from bownership.pipeline.segment import segment_image
    from bownership.pipeline.segment_files import claim_mask, mask_stamp
    from bownership.segmenters.table import segmenter_for

    segmenter = segmenter_for(model)
    wanted = mask_stamp(photo, segmenter, None)
    output = claim_mask(guard, path, photo, wanted, MaskUsers())
    image = segment_image(photo, segmenter)
    if output and image.photo:
        output.write(encode_segmentation(image.mask, image.photo, wanted))
    return replace(image, source=replace(image.source, mask=path))
