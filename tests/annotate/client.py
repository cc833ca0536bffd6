"""Asks a workspace as the page does, without a browser."""

import msgspec
import numpy as np

import bownership
from bownership.annotate.workspace import Change, Workspace
from tests.masks import desk


class Client:
    def __init__(self, folder, key="coffee", workspace=None, **options):
        self.workspace = workspace or Workspace(folder, bownership.load_model(), **options)
        self.folder, self.key = folder, key
        self.open()

    def __getitem__(self, name):
        return self.image[name]

    def open(self):
        self.image = self.workspace.open(self.key)
        return self

    def do(self, kind, **fields):
        body = {"revision": self["revision"], "action": {"type": kind, **fields}}
        self.image |= self.workspace.change(self.key, msgspec.convert(body, Change))
        return self

    def saved(self):
        return bownership.load(self.folder / f"annotations/{self.key}.json")

    def region(self, region):
        return [each["id"] for each in self["regions"]].index(str(region))

    def between(self, *regions):
        """The longest first."""
        wanted, borders = sorted(map(self.region, regions)), self["borders"]
        found = [n for n, border in enumerate(borders) if border["regions"] == wanted]
        return sorted(found, key=lambda n: -len(borders[n]["line"]))

    def front(self, border):
        return int(self["regions"][self["borders"][border]["regions"][self["side"][border]]]["id"])

    def along(self, border, share=0.5):
        line = self["borders"][border]["line"]
        return line[round(share * (len(line) - 1))]

    def labels(self):
        """Each checked border's status, owner and the region behind."""
        borders = self.saved().borders
        return {(b.status, b.owner, b.behind) for b in borders if b.status != "predicted"}


def desk_folder(root, mask=desk.IDS, name="masks/desk.png"):
    """A data folder with the desk. Ids from the back are ground 0, coin, book, plate and apple."""
    desk.put(root / "images/desk.png")
    desk.put(root / name, mask)
    return root


def plain_folder(root, mask):
    colours = np.random.default_rng(0).integers(0, 256, (mask.max() + 1, 3), np.uint8)
    desk.put(root / "images/a.png", colours[mask])
    desk.put(root / "masks/a.png", mask.astype(np.uint8))
    return root
