"""Puts the regions that were edited in `annotate` into a copy of the user's COCO file."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any

from bownership.masks.coco_objects import Record, key, outline_field
from bownership.masks.edited import Edits


class CocoEditor:
    """Changes the parsed file in place. An object that was not edited keeps its own outline."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._gone: set[int] = set()

    def edited(
        self,
        records: dict[int, Record],
        edits: Edits,
        drawn: Sequence[tuple[int, str, Record]],
        image_id: int | str | None,
    ) -> dict[int, Record]:
        """One image's records by region id, after the edits. `drawn` has its regions now."""
        shown = {region for region, _, _ in drawn}
        gone = records.keys() & (edits.reshaped - shown)
        self._gone.update(id(records[region]) for region in gone)
        # An annotation that the mask left out may have the id that a new region got.
        kept = {n: record for n, record in records.items() if n not in gone | edits.added}
        for region, name, fields in drawn:
            if region in edits.added or region not in kept:
                new = {"id": next(self._free_ids), "image_id": image_id, "iscrowd": 0}
                kept[region] = new | fields | self._category(name)
                self._annotations.append(kept[region])
                continue
            record = kept[region]
            if region in edits.reshaped:
                field = outline_field(record)  # an amodal outline keeps its area and box
                record |= fields if field == "segmentation" else {field: fields["segmentation"]}
            if region in edits.renamed:
                record |= self._category(name)
        return kept

    def finish(self) -> None:
        if self._gone:
            self._annotations[:] = [
                each for each in self._annotations if id(each) not in self._gone
            ]

    @property
    def _annotations(self) -> list[Record]:
        found = self._document
        listed: list[Record] = found if isinstance(found, list) else found["annotations"]
        return listed

    @cached_property
    def _free_ids(self) -> Iterator[int]:
        return count(_next_id(self._annotations))

    def _category(self, name: str) -> Record:
        """A list of results has no categories to name."""
        if isinstance(self._document, list):
            return {"category_id": 0}
        listed = self._document["categories"] = self._document.get("categories") or []
        found = next((each for each in listed if str(each.get("name")).strip() == name), None)
        if found is None:
            listed.append(found := {"id": _next_id(listed), "name": name, "supercategory": ""})
        return {"category_id": found["id"]}


def _next_id(records: Iterable[Record]) -> int:
    stated = (key(record.get("id")) for record in records)
    return max((int(text) for text in stated if text.isdecimal()), default=0) + 1
