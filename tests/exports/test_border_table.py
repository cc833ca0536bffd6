import csv
from dataclasses import replace

import bownership
from tests.helpers import MASK, PHOTO


def test_labels_survive_the_round_trip(cli, saved, folder):
    cli("export", saved, "--to", "csv", "-o", folder / "owners.csv")
    summary = bownership.evaluate(folder)
    assert summary["pixel_accuracy"] > 0.999  # a pixel at a junction can touch two borders
    assert summary["pixels"] > 1800


def test_names_cannot_run_as_formulas(tmp_path):
    result = replace(bownership.label(PHOTO, MASK), names={2: "=cmd|<script>\x01"})
    bownership.export(result, "csv", tmp_path / "a.csv")
    cells = [
        cell for row in csv.reader((tmp_path / "a.csv").read_text().splitlines()) for cell in row
    ]
    assert any(cell.startswith("'=cmd") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
