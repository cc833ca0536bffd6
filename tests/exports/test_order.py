import json

import bownership
from tests.helpers import claims


def test_orders_survive_the_round_trip(cli, saved, folder, tmp_path):
    cli("export", saved, "--to", "order", "-o", "order.json")
    [record] = json.loads((tmp_path / "order.json").read_text())["annotations"]
    orders = [claim for row in record["occlusion"] for claim in row["order"].split(" & ")]
    found = {tuple(record["instance_ids"][int(n)] for n in claim.split("<")) for claim in orders}
    assert found == claims(bownership.load(saved))
    cli("import", "instaorder", "order.json", folder, "-o", "again")
    assert (
        bownership.evaluate(tmp_path / "again")["pixel_accuracy"] > 0.999
    )  # a pixel at a junction can touch two borders
