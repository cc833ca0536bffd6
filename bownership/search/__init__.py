"""Finds similar pictures and near-duplicates in a folder. Nothing in the core imports this."""

from bownership.search.indexing import build_index
from bownership.search.querying import Index

__all__ = ["Index", "build_index"]
