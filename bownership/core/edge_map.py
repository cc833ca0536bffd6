"""The occlusion edges of one photo."""

from dataclasses import dataclass, field

from PIL import Image

from bownership import drawing
from bownership.arrays import Array
from bownership.files.images import encode_image


@dataclass(frozen=True, eq=False)
class EdgeMap:
    """For each pixel of a photo, whether an occlusion edge is there, and who owns it.

    Attributes
    ----------
    edge : (H, W) array of float32
        The edge's strength, from 0 to 1. Edges are one pixel wide, and lie on the owner's side.
    orientation : (H, W) array of float32
        `atan2(dy, dx)` with y pointing down, for the direction that has the owner on its left. It
        is 0 where `edge` is.
    photo : PIL.Image.Image

    Examples
    --------
    >>> found = bownership.edges(photo)
    >>> toward_owner = np.sin(found.orientation), -np.cos(found.orientation)  # x and y
    >>> found.overlay().save("edges.png")
    """

    edge: Array = field(repr=False)
    orientation: Array = field(repr=False)
    photo: Image.Image = field(repr=False)

    def overlay(self) -> Image.Image:
        """The edges on the photo, each with a band on its owner's side."""
        return drawing.draw_edges(self.photo, self.edge, self.orientation)

    def _repr_png_(self) -> bytes:
        return encode_image(self.overlay(), ".png")
