"""What suggests that a region lies behind, apart from its borders' owners."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from bownership.core.border import Border
from bownership.geometry.sizes import Size

UNLABELLED_NAME = "unlabelled"
_BACKGROUND = re.compile(r"(?i)_*(background|unlabell?ed|void|ignore|out of roi)_*")
# For masks that name their regions, but do not say which are stuff. COCO adds "-other" and such.
_SKY = re.compile(r"(?i)(sky|clouds?)([-_ ](other|merged|\d+))*")
_STUFF = re.compile(
    r"(?i)(ceiling|dirt|field|floor|grass|gravel|ground|pavement|road|sand|sea|sidewalk|snow"
    r"|terrain|wall|water)([-_ ](other|merged|surface|\d+))*"
)
# Log-odds for lying behind an object. Only a fairly sure border outweighs them.
BACKGROUND_ODDS, STUFF_ODDS, _SKY_ODDS = 2.0, 1.0, 3.0


def named_background(names: Mapping[int, str]) -> set[int]:
    return {region for region, name in names.items() if _BACKGROUND.fullmatch(name)}


def named_backdrops(names: Mapping[int, str]) -> dict[int, float]:
    """The log-odds of those whose name says that they are sky or stuff."""
    signs = ((_STUFF, STUFF_ODDS), (_SKY, _SKY_ODDS))
    return {r: odds for sign, odds in signs for r, name in names.items() if sign.fullmatch(name)}


def nearness(borders: Sequence[Border], size: Size | None) -> dict[int, float]:
    """For ties: a region that has little of the frame, and reaches low."""
    width, height = size or (0, 0)
    lowest: dict[int, float] = defaultdict(float)
    frame: dict[int, float] = defaultdict(float)
    around = 2 * (width + height)

    def place(x: float, y: float) -> float | None:
        """Anticlockwise round the frame, from its top left corner."""
        if x <= 0 or y >= height:
            return x + y
        return around - x - y if x >= width or y <= 0 else None

    for border in borders:
        bottom = float(border.points[:, 1].max())
        for region in border.regions:
            lowest[region] = max(lowest[region], bottom)
        # A region's outline follows the frame from the end of one border to the start of the next.
        for sign, point in ((1, border.points[0]), (-1, border.points[-1])):
            if size and (along := place(*point.tolist())) is not None:
                frame[border.regions[0]] += sign * along
                frame[border.regions[1]] -= sign * along
    if not size:
        return lowest
    return {r: low / height - 2 * (frame[r] % around) / around for r, low in lowest.items()}
