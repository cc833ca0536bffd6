"""Writes annotations/ownership.schema.json from the records that check the ownership file.

Usage: python scripts/write_schema.py
"""

import json
from pathlib import Path

from bownership.core.records import json_schema

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "annotations" / "ownership.schema.json"
    path.write_text(json.dumps(json_schema(), indent=2) + "\n")
