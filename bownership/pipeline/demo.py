"""Labels one of the sample photos."""

from pathlib import Path

from bownership.core import ownership_file
from bownership.core.result import Ownership
from bownership.files.atomic import write_bytes, write_new
from bownership.files.images import write_image
from bownership.pipeline.label import label

SHOWN = "coffee"


def samples_folder() -> Path:
    """A wheel carries the samples inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / "samples" if (package / "samples").is_dir() else package.parent / "annotations"


def run_demo(folder: Path) -> tuple[Ownership, list[Path]]:
    """Copy the samples to `folder`, and label one. Returns the result and its files."""
    samples = samples_folder()
    files = {folder / path.relative_to(samples): path.read_bytes() for path in samples.glob("*/*")}
    write_new({path: content for path, content in files.items() if path.suffix != ".json"})
    for path, content in files.items():
        if not path.exists():  # the user may have corrected the labels since an earlier run
            write_bytes(path, content)
    output, overlay = folder / f"{SHOWN}.ownership.json", folder / f"{SHOWN}.overlay.png"
    ownership_file.earlier_result(output)
    result = label(folder / "images" / f"{SHOWN}.jpg", folder / "masks" / f"{SHOWN}.png")
    result.names = ownership_file.load(samples / "annotations" / f"{SHOWN}.json").names
    write_image(overlay, result.overlay())
    ownership_file.save(result, output)
    return result, [output, overlay]
