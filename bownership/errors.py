"""The exceptions that users see. Each message is one line that names the cause.

A message names an argument as Python does, such as `force=True` or `photo=`, in backticks. The
command shows the matching option in its place.
"""

import warnings


class BownershipError(Exception):
    """The base of every error that bownership raises on purpose.

    Examples
    --------
    >>> try:
    ...     bownership.label("missing.jpg")
    ... except bownership.BownershipError as error:
    ...     print(error)
    missing.jpg: no such file or folder
    """

    names_file = False  # the message already starts with the file that caused it


class InputError(BownershipError):
    """A photo, mask, label or argument cannot be used.

    Examples
    --------
    >>> bownership.label()
    Traceback (most recent call last):
    bownership.errors.InputError: give a photo, a mask or both
    """


class LimitError(InputError):
    """An input is larger than the documented limits, or than the free memory.

    Examples
    --------
    >>> bownership.label(None, np.arange(1, 90_001).reshape(300, 300))
    Traceback (most recent call last):
    bownership.errors.LimitError: 90,000 regions is over the limit of 50,000
    """


class ModelError(BownershipError):
    """A model or its backbone cannot be loaded.

    Examples
    --------
    >>> bownership.load_model("slow")
    Traceback (most recent call last):
    bownership.errors.ModelError: slow: no such file, and not one of the models paper, fast, deep
    """


class OutputError(BownershipError):
    """A result cannot be written, or would replace a file that must be kept.

    Examples
    --------
    >>> bownership.save(result, "samples/annotations/coffee.json")
    Traceback (most recent call last):
    bownership.errors.OutputError: samples/annotations/coffee.json: holds a person's labels; ...
    """


class UnusedLabelWarning(UserWarning):
    """Some labels in a data folder were not used. The message says which, and why.

    Examples
    --------
    >>> _ = Path("samples/truth").mkdir(), Path("samples/truth/tea-1.png").touch()
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     summary = bownership.evaluate("samples", jobs=1)
    >>> print(caught[0].message)
    samples/truth/tea-1.png: is not used, since the folder has no image of that name
    """


def warn_unused(message: str) -> None:
    warnings.warn(message, UnusedLabelWarning, stacklevel=2)
