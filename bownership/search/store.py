"""The index file: an SQLite database that holds only numbers and paths."""

import io
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bownership.arrays import Array
from bownership.errors import InputError
from bownership.files.outputs import OutputKind
from bownership.files.reading import reading
from bownership.search.method import Tables

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"bown")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE settings (json TEXT);
CREATE TABLE images (path BLOB UNIQUE, stamp TEXT, vector BLOB, thumbnail BLOB, detail BLOB);
CREATE TABLE prepared (name TEXT, npy BLOB);
COMMIT;
"""


@dataclass(frozen=True)
class Row:
    path: str  # relative to the indexed folder
    stamp: str  # changes when the file does
    vector: Array
    thumbnail: Array
    detail: Array


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def settings(self) -> dict[str, Any] | None:
        found = self._db.execute("SELECT json FROM settings").fetchone()
        return dict(json.loads(found[0])) if found else None

    def set_settings(self, settings: dict[str, Any]) -> None:
        with self._db:
            self._db.execute("DELETE FROM settings")
            self._db.execute("INSERT INTO settings VALUES (?)", [json.dumps(settings)])

    def stamps(self) -> dict[str, str]:
        return {
            os.fsdecode(path): stamp
            for path, stamp in self._db.execute("SELECT path, stamp FROM images")
        }

    def update(self, rows: Iterable[Row] = (), removed: Iterable[str] = ()) -> None:
        """All of it or none, even if the process is killed."""
        records = (
            (
                os.fsencode(r.path),
                r.stamp,
                _halves(r.vector),
                r.thumbnail.tobytes(),
                _halves(r.detail),
            )
            for r in rows
        )
        with self._db:
            self._db.executemany(
                "DELETE FROM images WHERE path = ?", ([os.fsencode(p)] for p in removed)
            )
            self._db.executemany("REPLACE INTO images VALUES (?, ?, ?, ?, ?)", records)
            self._db.execute("DELETE FROM prepared")

    def paths(self) -> list[bytes]:
        """In the order of all other reads."""
        return [path for (path,) in self._db.execute("SELECT path FROM images ORDER BY path")]

    def vectors(self) -> Array:
        return _stacked(self._db.execute("SELECT vector FROM images ORDER BY path"), "<f2")

    def thumbnails(self) -> Array:
        return _stacked(self._db.execute("SELECT thumbnail FROM images ORDER BY path"), "u1")

    def detail(self, path: bytes) -> Array:
        return np.frombuffer(
            self._db.execute("SELECT detail FROM images WHERE path = ?", [path]).fetchone()[0],
            "<f2",
        )

    def prepared(self) -> Tables:
        rows = self._db.execute("SELECT name, npy FROM prepared")
        return {name: np.load(io.BytesIO(content), allow_pickle=False) for name, content in rows}

    def set_prepared(self, tables: Tables) -> None:
        with self._db:
            self._db.execute("DELETE FROM prepared")
            for name, values in tables.items():
                packed = io.BytesIO()
                np.save(packed, values)
                self._db.execute("INSERT INTO prepared VALUES (?, ?)", [name, packed.getbuffer()])


@contextmanager
def open_store(path: Path, create: bool = False) -> Iterator[Store]:
    """A failure of the database within the block becomes an error that names the index."""
    if not create and not path.is_file():
        raise InputError(f"{path}: no such index; make one with: bownership index FOLDER -o {path}")
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            if create and not connection.execute("SELECT * FROM sqlite_master").fetchone():
                connection.executescript(_SCHEMA)
            with reading(path, "index"):
                _check(connection)
            yield Store(connection)
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot be used as an index ({error})") from error


@contextmanager
def reading_store(path: Path) -> Iterator[Store]:
    """For a block that only decodes what the index holds."""
    with open_store(path) as store, reading(path, "index"):
        yield store


def _check(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise InputError("is not a bownership index")
    if (found := connection.execute("PRAGMA user_version").fetchone()[0]) != VERSION:
        raise InputError(f"has version {found}; this bownership reads version {VERSION}")


def _halves(values: Array) -> bytes:
    return bytes(values.astype("<f2").tobytes())


def _stacked(rows: Iterable[tuple[bytes]], kind: str) -> Array:
    blobs = [blob for (blob,) in rows]
    return np.frombuffer(b"".join(blobs), kind).reshape(len(blobs), -1)


def _is_index(path: Path) -> bool:
    with reading_store(path) as store:
        store.settings()
    return True


INDEX = OutputKind("index", (".index",), sealed=False, recognises=_is_index)
