"""The exceptions that users see. Each message is one line that names the cause."""


class BownershipError(Exception):
    """The base of every error that bownership raises on purpose."""

    names_file = False  # the message already starts with the file that caused it


class InputError(BownershipError):
    """A photo, mask, label or option cannot be used."""


class LimitError(InputError):
    """An input is larger than the documented limits."""


class ModelError(BownershipError):
    """A model or its backbone cannot be loaded."""


class OutputError(BownershipError):
    """A result cannot be written."""
