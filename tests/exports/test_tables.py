import csv
from dataclasses import replace

import bownership
from tests.helpers import MASK, PHOTO, boxes, decided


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


def test_a_row_for_each_pair_in_a_file_and_as_records(tmp_path):
    mask = boxes((5, 10, 10, 40, 40), (7, 40, 10, 70, 40))
    result = decided(mask, {(7, 5): 0.8, (5, 0): 0.95, (0, 7): 0.6})
    bownership.export(result, "pairs", tmp_path / "a.csv", min_probability=0.7)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    names = ("region_a", "region_b", "front", "probability", "length", "background")
    assert [[row[name] for name in names] for row in rows] == [
        ["0", "5", "b", "0.95", "90.0", "True"],
        ["5", "7", "b", "0.8", "30.0", "False"],
    ]
    records = bownership.to_records(result, min_probability=0.7)
    assert [[str(each[name]) for name in names] for each in records] == [
        [row[name] for name in names] for row in rows
    ]
