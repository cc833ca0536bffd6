"""From a photo to regions: small pieces first, then merges."""
