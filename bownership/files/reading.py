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

from bownership.errors import BownershipError, InputError, LimitError, OutputError
from bownership.limits import OUT_OF_MEMORY, is_out_of_memory

# What libraries, and our own parsers, raise on a file that does not hold what it should.
_DAMAGE = (
    ArithmeticError,
    AttributeError,
    BadZipFile,
    EOFError,
    LookupError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    struct.error,
    TokenError,
    zlib.error,
)


@contextmanager
def naming(path: Path, kind: type[BownershipError] | None = None) -> Iterator[None]:
    """Put `path` before our own errors. For work on a file that has already been decoded."""
    try:
        yield
    except BownershipError as error:
        if error.names_file or isinstance(error, OutputError):  # that names its own file
            raise
        raise _named(kind or type(error), path, str(error)) from error
    except Exception as error:
        if is_out_of_memory(error):
            raise _named(LimitError, path, OUT_OF_MEMORY) from error
        raise


@contextmanager
def reading(
    path: Path, what: str, kind: type[BownershipError] | None = None, may_be_empty: bool = False
) -> Iterator[None]:
    """Turn any failure to decode `path` as `what` into an error that names the file and cause.

    It blames the file for whatever goes wrong, so the block must do nothing but decode.
    """
    with naming(path, kind):
        try:
            if path.stat().st_size == 0 and path.is_file() and not may_be_empty:
                raise InputError("the file is empty")
            yield
        except FileNotFoundError as error:
            missing = error.filename or path
            raise _named(kind or InputError, missing, "no such file or folder") from error
        except UnicodeDecodeError as error:
            raise InputError(f"is not UTF-8 text; save the {what} as UTF-8") from error
        except KeyError as error:
            raise InputError(f"is not a valid {what}: {error} is missing") from error
        except (OSError, *_DAMAGE) as error:
            if is_out_of_memory(error):
                raise
            cause = getattr(error, "strerror", None)
            raise InputError(cause or f"is damaged, cut off or no {what} ({error})") from error


def _named(kind: type[BownershipError], path: Path | str, cause: str) -> BownershipError:
    error = kind(f"{path}: {' '.join(cause.split())[:300]}")
    error.names_file = True
    return error


def read_json(path: Path) -> Any:
    with reading(path, "JSON file"):
        return json.loads(path.read_bytes())
