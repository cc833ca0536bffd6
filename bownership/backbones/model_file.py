"""The checks that every kind of model file shares."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.backbones.table import BACKBONES
from bownership.errors import ModelError


def checked_architecture[Architecture](
    settings: dict[str, Any], arrays: dict[str, Array], architectures: Mapping[str, Architecture]
) -> Architecture:
    """The one that the file names, once its weights are numbers and its backbones are ours."""
    if not all(a.dtype.kind == "f" and np.isfinite(a).all() for a in arrays.values()):
        raise ModelError("has weights that are not finite numbers")
    if (name := settings["architecture"]) not in architectures:
        raise ModelError(f"needs the architecture {name!r}, which only a later bownership has")
    known = [backbone().record() for backbone in BACKBONES.values()]
    if unknown := [record for record in settings["backbones"] if record not in known]:
        wanted = "{repository} at revision {revision}".format(**unknown[0])
        raise ModelError(f"needs {wanted}, in a form that only a later bownership has")
    return architectures[name]
