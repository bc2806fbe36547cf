"""Reading what earlier jobs stored under work/."""

from collections.abc import Iterable

from revoca.evaluation.dataset import Dataset
from revoca.io.storage import read_arrays
from revoca.pipeline.job import names_of


def read_datasets(paths: Iterable[str]) -> list[Dataset]:
    """Read the files `<modality>.splits.npz`."""
    return [Dataset.from_arrays(names_of(path)[0], read_arrays(path)) for path in paths]
