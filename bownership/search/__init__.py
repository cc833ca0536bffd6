"""Finds similar pictures and near-duplicates in a folder. Nothing in the core imports this."""

from bownership.search.indexing import Indexed, build_index
from bownership.search.querying import Index, Match

__all__ = ["Index", "Indexed", "Match", "build_index"]
