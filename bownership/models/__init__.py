"""Cues and a CRF, joined into the `paper`, `fast` and `deep` models."""
