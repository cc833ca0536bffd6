"""Cuts a photo into layers whose edges follow its pixels."""
