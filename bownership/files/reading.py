"""Turns a failure to read a file into one clear line."""

import json
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

from bownership.errors import BownershipError, InputError

# What libraries, and our own parsers, raise on a file that does not hold what it should.
_DAMAGE = (
    ArithmeticError,
    AttributeError,
    BadZipFile,
    EOFError,
    LookupError,
    MemoryError,  # from a size that the file only claims to have
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    struct.error,
    TokenError,
    zlib.error,
)


@contextmanager
def reading(path: Path, what: str, kind: type[BownershipError] = InputError) -> Iterator[None]:
    """Turn any failure to read `path` as `what` into an error that names the file and cause."""
    try:
        if path.stat().st_size == 0 and path.is_file():
            raise kind("the file is empty")
        yield
    except BownershipError as error:
        if getattr(error, "names_file", False):
            raise
        raise _named(type(error) if kind is InputError else kind, path, str(error)) from error
    except FileNotFoundError as error:
        raise _named(kind, error.filename or path, "no such file or folder") from error
    except UnicodeDecodeError as error:
        raise _named(kind, path, f"is not UTF-8 text; save the {what} as UTF-8") from error
    except KeyError as error:
        raise _named(kind, path, f"is not a valid {what}: {error} is missing") from error
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"is damaged, cut off or no {what} ({error})"
        raise _named(kind, path, cause) from error


def _named(kind: type[BownershipError], path: Path | str, cause: str) -> BownershipError:
    error = kind(f"{path}: {' '.join(cause.split())[:300]}")
    error.names_file = True
    return error


def read_json(path: Path) -> Any:
    with reading(path, "JSON file"):
        return json.loads(path.read_bytes())
