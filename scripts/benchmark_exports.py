"""Times each export of a 12 MP photo."""

import itertools

from benchmark_inputs import STREET, arrays, enlarged
from timing import call, show

import bownership
from bownership.exports.format import FolderExport
from bownership.exports.table import EXPORTS


def exporting(data):
    enlarged(data, (4243, 2829))
    _time_exports(EXPORTS, "6 regions", "large.jpg", "large.png")


def crowded(data):
    photo, mask = (data / "formats" / file for file in STREET)
    _time_exports(("coco", "cvat", "ora", "psd", "layers"), "35 objects", photo, mask)


def _time_exports(formats, title, photo, mask):
    bownership.save(bownership.label(photo, mask), "result.json")
    decoding = call(lambda: arrays([(photo,)]))
    for to in formats:
        ending = "" if isinstance(EXPORTS[to], FolderExport) else EXPORTS[to].kind.endings[0]
        for fill in (False, True)[: 1 + (to == "ora")]:
            outputs = (f"{title} {to}{fill}{number}{ending}" for number in itertools.count())

            def export(to=to, fill=fill, outputs=outputs):
                bownership.export("result.json", to, next(outputs), fill=fill)

            name = f"`export --to {to}{' --fill' * fill}`, {title}"
            show(name, call(export, 3), "decoding the photo", decoding)


PARTS = (exporting, crowded)
