"""Conditional random fields on any graph. This package knows nothing of images."""

from bownership.crf.graph import FREE, Graph, Potentials
from bownership.crf.inference import best_labelling, marginals
from bownership.crf.learning import learn

__all__ = ["FREE", "Graph", "Potentials", "best_labelling", "learn", "marginals"]
