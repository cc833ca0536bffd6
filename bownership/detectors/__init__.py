"""From a photo to its occlusion edges: the `fast` and `deep` edge models, and their training."""
