"""A result that is being exported, with the order that the user's choices give it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bownership.arrays import Array
from bownership.core.layers import group_layers
from bownership.core.pairs import Pair, surer_than
from bownership.exports.choices import Choices
from bownership.exports.inputs import Inputs


@dataclass(frozen=True, kw_only=True)
class Subject(Inputs):
    choices: Choices
    subfolder: str = ""  # of the results that it is in, with a slash after it

    @property
    def name(self) -> str:
        """As a data folder names the image."""
        return self.subfolder + self.stem

    @cached_property
    def pairs(self) -> list[Pair]:
        return self.result.pairs()

    @property
    def sure_pairs(self) -> list[Pair]:
        return surer_than(self.pairs, self.choices.min_probability)

    @property
    def occlusions(self) -> list[Pair]:
        """The sure pairs in which an instance hides another."""
        background = self.result.background
        return [p for p in self.sure_pairs if p.front and background.isdisjoint(p.regions)]

    @cached_property
    def planes(self) -> list[list[int]]:
        """The regions of each layer, front first."""
        order, count = self.result.order_by(self.pairs), self.choices.groups
        if count is None or not order:
            return [[region] for region in order]
        return group_layers(order, self.pairs, self.result.backdrops(), count)

    @cached_property
    def plane_of_region(self) -> Array:
        """For each of `image`'s regions, from 0. One that the result lacks goes at the back."""
        _ = self.match  # refuses another mask
        plane = {region: number for number, each in enumerate(self.planes) for region in each}
        ids = self.image.borders.regions.ids.tolist()
        return np.array([plane.get(each, max(len(self.planes) - 1, 0)) for each in ids], np.uint16)

    def contradicted(self) -> list[str]:
        """What the layers go against."""
        plane = {region: number for number, each in enumerate(self.planes) for region in each}
        return [
            f"{self.result.describe(pair)} ({pair.probability:.0%})"
            for pair in self.pairs
            if any(plane[front] > plane[back] for front, back in pair.claims)
        ]
