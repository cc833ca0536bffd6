"""Pretrained networks, listed in `table.BACKBONES`."""
