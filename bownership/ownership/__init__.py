"""The result of labelling one image, and its layers."""

from bownership.ownership.layers import Layers
from bownership.ownership.result import Border, Junction, Ownership, Source, Status

__all__ = ["Border", "Junction", "Layers", "Ownership", "Source", "Status"]
