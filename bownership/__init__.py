"""Says which region of a photo is in front along each border."""

import lazy_loader

__version__ = "0.2.0"

# Each name in __init__.pyi is imported on first use, so that the command starts without NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
