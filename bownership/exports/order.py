"""Who occludes whom, in InstaOrder's JSON."""

import json

from bownership.core.result import UNLABELLED_NAME, Ownership


def encode(result: Ownership, file_name: str) -> bytes:
    """In an order, "0<1" has instance 0 occlude instance 1, and "0<1 & 1<0" goes both ways."""
    regions = {region for border in result.borders for region in border.regions}
    ids = sorted(region for region in regions if result.names.get(region) != UNLABELLED_NAME)
    place = {region: index for index, region in enumerate(ids)}
    between = (b for b in result.occlusions if b.owner in place and b.behind in place)
    claims = {(place[border.owner], place[border.behind]) for border in between}
    orders = [
        {"order": f"{a}<{b} & {b}<{a}" if (b, a) in claims else f"{a}<{b}"}
        for a, b in sorted(claims)
        if a < b or (b, a) not in claims
    ]
    image = {"image_id": result.source.image_id or 0, "file_name": file_name, "instance_ids": ids}
    return json.dumps({"annotations": [{**image, "occlusion": orders, "depth": []}]}).encode()
