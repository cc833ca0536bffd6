"""Pretrained networks, listed in `table.BACKBONES`. Only this package imports PyTorch."""
