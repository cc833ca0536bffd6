"""Who occludes whom, in InstaOrder's JSON."""

import json

from bownership.core.backdrops import UNLABELLED_NAME
from bownership.exports.format import Export
from bownership.exports.subject import Subject
from bownership.files.outputs import OutputKind


def _encode(subject: Subject, ending: str) -> bytes:
    """In an order, "0<1" has instance 0 occlude instance 1, and "0<1 & 1<0" goes both ways."""
    result = subject.result
    regions = {region for border in result.borders for region in border.regions}
    ids = sorted(region for region in regions if result.names.get(region) != UNLABELLED_NAME)
    place = {region: index for index, region in enumerate(ids)}
    between = [
        b
        for b in result.borders
        if b.status != "no-occlusion"
        if b.owner in place and b.behind in place
    ]
    claims = {(place[border.owner], place[border.behind]) for border in between}
    labelled = {(place[b.owner], place[b.behind]) for b in between if b.status != "predicted"}
    orders = [
        {"order": f"{a}<{b} & {b}<{a}" if (b, a) in claims else f"{a}<{b}"}
        for a, b in sorted(claims)
        if a < b or (b, a) not in claims
    ]
    record = {
        "image_id": result.source.image_id or 0,
        "file_name": subject.photo_name.name,
        "instance_ids": ids,
        "occlusion": orders,
        "depth": [],
        "predicted": [f"{a}<{b}" for a, b in sorted(claims - labelled)],
    }
    return json.dumps({"annotations": [record]}).encode()


ORDER = Export(OutputKind("order file", (".json",)), _encode, can_be_truth=True)
