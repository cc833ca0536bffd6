"""The largest inputs that bownership takes. Past them it refuses before it fills memory."""

import errno
import re

from bownership.errors import LimitError

MAX_PIXELS = 150_000_000
MAX_REGIONS = 50_000
MAX_BORDERS = 200_000
MAX_BORDER_PIXELS = 20_000_000

OUT_OF_MEMORY = "ran out of memory"
_NO_MEMORY = "out of memory|can't allocate memory|failed to map segment|can't start new thread"


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"{count:,} {what} is over the limit of {limit:,}")


def is_out_of_memory(error: BaseException) -> bool:
    """Libraries say so in several ways. PyTorch and the loader of libraries only do it in words."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    in_words = isinstance(error, RuntimeError | OSError | ImportError)
    return in_words and bool(re.search(_NO_MEMORY, str(error), re.IGNORECASE))
