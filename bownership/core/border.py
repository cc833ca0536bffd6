"""One border of a result."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bownership.arrays import Array

Status = Literal["predicted", "accepted", "corrected", "no-occlusion"]
Basis = Literal["unseen", "copied", "overruling"]


@dataclass(frozen=True, eq=False)
class Border:
    """One stretch of contour between two regions, with its owner.

    Attributes
    ----------
    regions : (int, int)
        The mask's ids. The first is on the left, walking along `points` on screen.
    owner : int
        The region in front. `behind` is the other.
    probability : float
        That `owner` is the one in front, if either is.
    points : (N, 2) array
        x and y in the photo's pixels. `length` and `middle` follow from them.
    occlusion : float or None
        The probability that either region is in front.
    status : str
        "predicted"; or a person has "accepted" or "corrected" it, or marked it "no-occlusion".
    cues : dict or None
        With `explain`: log-odds for the owner by group of cues, largest first.
    basis : str or None
        For a label from `annotate`: accepted "unseen" with its image, "copied" from `truth/` or
        `owners.csv`, or "overruling" those.
    was : str or None
        The status that it had before it was marked "no-occlusion".

    Examples
    --------
    >>> border = bownership.Border((3, 7), 7, 0.9, np.array([[0, 0], [0, 10]]))
    >>> border.behind, border.length, border.middle
    (3, 10.0, (0.0, 5.0))
    """

    regions: tuple[int, int]
    owner: int
    probability: float
    points: Array = field(repr=False)
    occlusion: float | None = None
    status: Status = "predicted"
    cues: dict[str, float] | None = None
    basis: Basis | None = None
    was: Status | None = None

    @property
    def behind(self) -> int:
        return self.regions[self.owner == self.regions[0]]

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    @property
    def middle(self) -> tuple[float, float]:
        along = np.append(0, np.cumsum(np.hypot(*np.diff(self.points, axis=0).T)))
        x, y = (round(float(np.interp(along[-1] / 2, along, axis)), 2) for axis in self.points.T)
        return x, y

    @property
    def owner_path(self) -> Array:
        """`points`, in the direction that has the owner on the left."""
        return self.points if self.owner == self.regions[0] else self.points[::-1]
