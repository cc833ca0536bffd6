"""How photos differ from a reference, or from each other by source. After Makkonen's thesis."""

from bownership.quality.measures import compare

__all__ = ["compare"]
