"""Writing the synthetic corpus that a modality asks for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from revoca.seeds import derive_seed


def write_corpus(folder: str | Path, recipe: Mapping[str, Any], seed: int, modality: str) -> None:
    """`recipe` is the modality's `Inputs.recipe`, and `seed` is the study's."""
    if recipe["kind"] == "face":
        from revoca.corpora.synthetic.faces import write_ar as write
    else:  # only then, as its filters take a second to import
        from revoca.corpora.synthetic.voices import write_timit as write
    write(
        folder,
        subjects=recipe["subjects"],
        samples=recipe["samples"],
        seed=derive_seed(seed, "synthesise", modality),
    )
