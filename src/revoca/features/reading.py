"""A file, as an extractor takes it."""

from pathlib import Path
from typing import Any

from revoca.corpora.loading import decode_sample
from revoca.errors import InputError, naming
from revoca.features.extractor import Extractor


def read_sample(extractor: Extractor, path: str | Path) -> Any:
    """A picture, in grey or in colour, or a recording: what this extractor's `acquire` takes.

    Raises
    ------
    InputError
        If the file cannot be read. It is a `FailureToAcquire` if the picture is blank or the clip silent.

    Examples
    --------
    >>> from revoca.features.networks import SFace
    >>> read_sample(SFace(), "ada.heic").size  # doctest: +SKIP
    (3024, 4032)
    """
    if extractor.kind == "vectors":
        raise InputError(f"{path}: this extractor takes vectors, and reads no picture or recording")
    with naming(path):
        return decode_sample(extractor.kind, Path(path), colour=extractor.colour)
