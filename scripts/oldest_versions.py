"""Prints the oldest allowed version of each dependency, as pip's requirements.

Usage: python scripts/oldest_versions.py [EXTRA...]
"""

import sys
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    extras = (project["optional-dependencies"][name] for name in sys.argv[1:])
    for requirements in (project["dependencies"], *extras):
        print("\n".join(requirements).replace(">=", "=="))
