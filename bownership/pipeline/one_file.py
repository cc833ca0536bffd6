"""Labels or segments one photo from files to files, without replacing anything that matters."""

from dataclasses import replace
from pathlib import Path

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.errors import InputError
from bownership.files.atomic import refuse_to_overwrite, write_bytes
from bownership.files.images import check_picture_name, write_image
from bownership.masks.label_image import mask_stamp, write_mask
from bownership.models.loading import ModelInput, load_model
from bownership.pipeline.label import label, label_image


def label_to_files(
    photo: Path | None,
    mask: Path | None,
    output: Path | None,
    overlay: Path | None,
    model: ModelInput = "fast",
    explain: bool = False,
    annotator: int = 1,
) -> tuple[Ownership, list[Path]]:
    """Returns the result and the files written. A mask that had to be made goes beside `output`."""
    named = photo or mask
    if named is None:
        raise InputError("give a photo, a --mask or both")
    if output is None or output.is_dir():
        output = (output or Path()) / f"{named.stem}.ownership.json"
    made = output.with_name(output.stem.removesuffix(".ownership") + ".mask.png")
    written = [output, *([overlay] if overlay else []), *([] if mask else [made])]
    for path in written:
        refuse_to_overwrite(
            path, photo, mask, Path(model) if isinstance(model, str | Path) else None
        )
    if len({path.resolve() for path in written}) < len(written):
        raise InputError(f"{overlay}: is already the name of another output")
    if overlay:
        check_picture_name(overlay)
    ownership_file.earlier_result(output)
    if mask or photo is None:
        result = label(photo, mask, model, explain=explain, annotator=annotator)
    else:
        from bownership.pipeline.segment import segment_image
        from bownership.segmenters.table import segmenter_for

        mask_stamp(made)
        loaded = load_model(model)
        image = segment_image(photo, segmenter_for(loaded))
        result = label_image(
            replace(image, source=replace(image.source, mask=made)), loaded, explain
        )
        write_mask(made, image.mask, "single")
    if overlay:
        write_image(overlay, result.overlay())
    ownership_file.save(result, output)
    return result, written


def segment_to_files(
    photo: Path,
    output: Path,
    method: str,
    regions: int | None,
    backbone: Path | None,
    device: str | None,
    plot: Path | None,
) -> int:
    """Returns the number of regions."""
    from bownership.pipeline.segment import redundancy_plot, segment

    for path in filter(None, (output, plot)):
        refuse_to_overwrite(path, photo)
    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"{plot}: name the plot with the ending .svg")
    mask = segment(photo, method, regions=regions, backbone=backbone, device=device)
    write_mask(output, mask, "single")
    if plot:
        write_bytes(plot, redundancy_plot(photo).encode())
    return int(mask.max())
