"""Reads test folders that have COCO-like masks: a few rough objects, and the rest unlabelled.

Such a folder has images/, truth/, masks/ with the objects exactly and 0 for the rest, and
objects.json with the same objects roughly traced. Models see the rough ones.
"""

from bownership.datasets.label_files import list_labelled
from bownership.datasets.truth import read_truth


def rough_images(folder):
    """Each image's sample and truth, and the image with its rough mask."""
    samples = list_labelled(folder)
    for exact, rough in zip(samples, list_labelled(folder, folder / "objects.json"), strict=True):
        if exact.truth_maps and len((image := rough.read()).borders):
            yield rough, read_truth(exact, exact.read()), image
