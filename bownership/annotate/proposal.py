"""What there is to say of an image before anyone corrects it."""

from dataclasses import dataclass, replace

from bownership.core.image import SegmentedImage
from bownership.core.labelling import Labelling
from bownership.datasets.samples import Sample
from bownership.datasets.truth import given_labellings
from bownership.errors import InputError
from bownership.models.base import Model
from bownership.models.features import CueSources
from bownership.models.prediction import Owners, Prediction, no_owners


@dataclass(frozen=True)
class Proposal:
    image: SegmentedImage  # with its backbones' features, so that an edit need not run them again
    model: Model
    prediction: Prediction | None  # None without a border
    owners: Owners
    given: list[Labelling]  # in truth/ and owners.csv
    notes: list[str]  # on those of them that are not used


def propose(sample: Sample, image: SegmentedImage, model: Model) -> Proposal:
    borders, prediction, notes = image.borders, None, list[str]()
    if len(borders):
        if image.photo and model.backbone_names:
            sources = CueSources(model.cues, runtime=model.runtime)
            image = replace(image, features=sources.features_of(image.photo, image.features))
        prediction = model.predict(borders, image.photo, image.features)
    try:
        given = given_labellings(sample, image, notes.append)
    except InputError as error:
        given, notes = [], [str(error)]
    owners = prediction.decode() if prediction else no_owners(borders)
    return Proposal(image, model, prediction, owners, given, notes)
