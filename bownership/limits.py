"""The largest inputs that bownership takes. Past them it refuses before it fills memory."""

from bownership.errors import LimitError

MAX_PIXELS = 150_000_000
MAX_REGIONS = 50_000
MAX_BORDERS = 200_000
MAX_BORDER_PIXELS = 20_000_000


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"{count:,} {what} is over the limit of {limit:,}")
