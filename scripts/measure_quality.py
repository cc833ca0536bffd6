"""Prints each measure's rank correlation with the LIVE observers' scores.

Usage: python scripts/measure_quality.py DATA
"""

import csv
import sys
from pathlib import Path

from scipy.stats import spearmanr

from bownership.quality import compare

if __name__ == "__main__":
    folder = Path(sys.argv[1], "quality", "live")
    rows = list(csv.DictReader((folder / "scores.csv").read_text().splitlines()))
    found = [compare(folder / row["reference"], folder / row["distorted"]) for row in rows]
    scores = [float(row["dmos"]) for row in rows]
    for name in found[0]:
        print(f"{name}: {spearmanr([measures[name] for measures in found], scores).statistic:+.2f}")
