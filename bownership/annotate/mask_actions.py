"""What the page can ask to have done to an image's regions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta, Struct

from bownership.annotate.references import Length, Stroke, in_mask, region_id
from bownership.annotate.selecting import Prompt, Selector
from bownership.arrays import Array
from bownership.core.image import SegmentedImage
from bownership.errors import InputError
from bownership.geometry import painting
from bownership.geometry.cover import Cutout


@dataclass(frozen=True)
class Easel:
    """What an edit works with."""

    image: SegmentedImage
    background: set[int]
    names: Mapping[int, str]
    new_id: int
    selector: Callable[[], Selector]

    def target(self, number: int | None) -> int:
        return self.new_id if number is None else region_id(number, self.image)

    def painted(self, area: Cutout, number: int | None, tidy: bool) -> Edit:
        region = self.target(number)
        return Edit(painting.painted(self.image.mask, area, region, tidy), region)


@dataclass(frozen=True)
class Edit:
    mask: Array
    region: int  # that it made or changed
    names: Mapping[int, str] = field(default_factory=dict)  # that change. "" is no name
    cut_from: int | None = None


class MaskAction(Struct, frozen=True, tag=str.lower, forbid_unknown_fields=True):
    def edit(self, easel: Easel) -> Edit:
        raise NotImplementedError


class Merge(MaskAction, frozen=True):
    """Into the background if that is among them, and otherwise into the largest with a name."""

    regions: Annotated[list[int], Meta(min_length=2)]

    def edit(self, easel: Easel) -> Edit:
        ids = {easel.target(number): number for number in self.regions}
        areas = easel.image.borders.regions.areas
        into = max(ids, key=lambda n: (n in easel.background, n in easel.names, areas[ids[n]]))
        return Edit(painting.merged(easel.image.mask, list(ids), into), into)


class Cut(MaskAction, frozen=True):
    points: Stroke
    reach: Length  # by which the stroke may stop short

    def edit(self, easel: Easel) -> Edit:
        image = easel.image
        reach = self.reach * float(image.mask_scale.mean())
        found = painting.cut_off(image.mask, in_mask(self.points, image), reach)
        if found is None:
            raise InputError(
                "That cuts nothing off. Draw right across a region, from side to side."
            )
        return Edit(
            painting.painted(image.mask, Cutout(found[1]), easel.new_id), easel.new_id, {}, found[0]
        )


class Draw(MaskAction, frozen=True):
    points: Stroke
    region: int | None = None  # None makes a new one

    def edit(self, easel: Easel) -> Edit:
        area = painting.lasso(in_mask(self.points, easel.image), easel.image.mask.shape)
        return easel.painted(area, self.region, tidy=True)


class Brush(MaskAction, frozen=True):
    points: Stroke
    radius: Length
    region: int | None = None
    erase: bool = False

    def edit(self, easel: Easel) -> Edit:
        image = easel.image
        radius = min(self.radius * float(image.mask_scale.mean()), max(image.mask.shape))
        area = painting.brush(in_mask(self.points, image), radius, image.mask.shape)
        if not self.erase:
            return easel.painted(area, self.region, tidy=False)
        region = easel.target(self.region)
        return Edit(painting.erased(image.mask, area, region), region)


class Select(MaskAction, frozen=True):
    prompt: Prompt
    region: int | None = None

    def edit(self, easel: Easel) -> Edit:
        area = easel.selector().area(self.prompt, easel.image.mask.shape)
        return easel.painted(area, self.region, tidy=True)


class Rename(MaskAction, frozen=True):
    region: int
    name: Annotated[str, Meta(max_length=200)]

    def edit(self, easel: Easel) -> Edit:
        region = easel.target(self.region)
        return Edit(easel.image.mask, region, {region: self.name.strip()})


AnyMaskAction = Merge | Cut | Draw | Brush | Select | Rename
