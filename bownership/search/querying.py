"""Answers questions from an index."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bownership.arrays import Array
from bownership.backbones.runtime import Runtime
from bownership.errors import InputError
from bownership.files.images import PhotoInput, read_photo
from bownership.files.paths import same_file
from bownership.masks.fitting import read_image
from bownership.masks.sources import MaskInput
from bownership.search.choices import method_for
from bownership.search.duplicates import near_duplicates
from bownership.search.indexing import DRAFT_SIDE
from bownership.search.method import Description, best_rows
from bownership.search.store import reading_store


@dataclass(frozen=True)
class Match:
    """One result of a search.

    Attributes
    ----------
    path : Path
    score : float
        How like the query it is, up to 1.

    Examples
    --------
    >>> _ = build_index("samples", "samples.index", jobs=1)
    >>> [match] = Index("samples.index").search(Image.open(photo), top=1)
    >>> match.path.name, round(match.score)
    ('coffee.jpg', 1)
    """

    path: Path
    score: float


class Index:
    """An index file, loaded for any number of queries.

    Parameters
    ----------
    path : str or Path
    backbone, device : optional
        As for `bownership.load_model`.

    Examples
    --------
    >>> _ = build_index("samples", "samples.index", jobs=1)
    >>> len(Index("samples.index"))
    3
    """

    def __init__(
        self, path: str | Path, backbone: str | Path | None = None, device: str | None = None
    ) -> None:
        self.path = Path(path)
        runtime = Runtime.of(backbone, device)
        with reading_store(self.path) as store:
            settings, self._names = store.settings(), store.paths()
            if not settings or not self._names:
                raise InputError("has no photos; run bownership index again")
            self.method = method_for(settings, runtime)
            self.folder = Path(os.path.normpath(self.path.parent.resolve() / settings["folder"]))
            # They are missing only if indexing was stopped.
            self._tables = store.prepared() or self.method.prepare(store.vectors())
            if len(self._tables["vectors"]) != len(self._names):
                raise InputError("is damaged; delete it, and index the folder again")

    def __len__(self) -> int:
        return len(self._names)

    def search(
        self, photo: PhotoInput, top: int = 10, mask: MaskInput | None = None
    ) -> list[Match]:
        """Find the most similar photos.

        Parameters
        ----------
        photo : str, Path, PIL.Image.Image or array
        top : int
            How many to find.
        mask : optional
            The photo's regions, for an index that was made with masks.

        Returns
        -------
        list of Match
            The best first. A query's own file is left out.

        Examples
        --------
        >>> _ = build_index("samples", "samples.index", jobs=1)
        >>> sorted(match.path.name for match in Index("samples.index").search(photo))
        ['astronaut.jpg', 'camera.jpg']
        """
        picture = read_photo(photo, DRAFT_SIDE)
        query = self.method.describe(
            picture.image, None if mask is None else read_image(photo, mask).mask
        )
        return [
            match for match in self.rank(query, top + 1) if not same_file(match.path, picture.path)
        ][:top]

    def rank(self, query: Description, top: int) -> list[Match]:
        scores = self.method.score(query, self._tables, self._details, top)
        return [
            Match(self._file(row), round(float(scores[row]), 4)) for row in best_rows(scores, top)
        ]

    def duplicates(self) -> list[list[Path]]:
        """Find photos that are copies of each other: resized, recoded, mirrored or trimmed.

        Returns
        -------
        list of list of Path

        Examples
        --------
        >>> Image.open(photo).reduce(2).save("samples/images/small.jpg")
        >>> _ = build_index("samples", "samples.index", jobs=1)
        >>> [[path.name for path in group] for group in Index("samples.index").duplicates()]
        [['coffee.jpg', 'small.jpg']]
        """
        with reading_store(self.path) as store:
            thumbnails = store.thumbnails()
        return [[self._file(row) for row in group] for group in near_duplicates(thumbnails)]

    def files(self) -> Iterator[Path | None]:
        yield from (self.path, *self.method.files())
        yield from map(self._file, range(len(self)))

    def _details(self, rows: Array) -> list[Array]:
        with reading_store(self.path) as store:
            return [store.detail(self._names[row]) for row in rows]

    def _file(self, row: int) -> Path:
        return self.folder / os.fsdecode(self._names[row])
