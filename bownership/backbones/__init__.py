"""Pretrained networks. Only this package imports PyTorch."""
