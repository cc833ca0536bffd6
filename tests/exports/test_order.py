import json

import bownership
from tests.helpers import boxes, decided
from tests.masks import desk


def test_orders_survive_the_round_trip(cli, saved, folder, tmp_path):
    cli("export", saved, "--to", "order", "-o", "order.json")
    [record] = json.loads((tmp_path / "order.json").read_text())["annotations"]
    orders = [claim for row in record["occlusion"] for claim in row["order"].split(" & ")]
    found = {tuple(record["instance_ids"][int(n)] for n in claim.split("<")) for claim in orders}
    assert found == {claim for pair in bownership.load(saved).pairs() for claim in pair.claims}
    cli("import", "instaorder", "order.json", folder, "-o", "again")
    assert (
        bownership.evaluate(tmp_path / "again")["pixel_accuracy"] > 0.999
    )  # a pixel at a junction can touch two borders


def test_the_background_and_doubtful_pairs_are_left_out():
    mask = boxes((5, 10, 10, 40, 40), (7, 40, 10, 70, 40), (9, 70, 10, 90, 40))
    result = decided(mask, {(7, 5): 0.6, (9, 7): 0.9})
    for least, orders in ((0, ["1<0", "2<1"]), (0.7, ["2<1"])):
        [record] = bownership.to_records(result, "order", min_probability=least)
        assert record["instance_ids"] == [5, 7, 9]
        assert [row["order"] for row in record["occlusion"]] == orders


def test_a_list_of_results_keeps_its_image_id(tmp_path):
    source = [record | {"image_id": 42} for record in desk.coco(coded=True)["annotations"]]
    result = desk.labelled(tmp_path, source, photo="000000000042.jpg")
    assert bownership.to_records(result, "order")[0]["image_id"] == 42
