"""The kinds of model that `train` makes, and that ship in the package."""

KINDS = ("paper", "fast", "deep")

# The groups of cues that a new model of each learned kind reads.
_FAST = (
    "curvature",
    "surroundings",
    "position",
    "junctions",
    "region shape",
    "edge profile",
    "colour",
    "texture",
    "bends",
    "arrivals",
    "unlabelled",
)
KIND_CUES = {"fast": _FAST, "deep": (*_FAST, "backbone", "edges")}
