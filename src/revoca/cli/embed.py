"""Write each modality's embeddings as a `vectors` file.

Every usable sample that the config selects is embedded, whatever `subjects` and `samples` say. A sample
that fails to be acquired has no row, and MODALITY.remarks.csv says why. The command and the study share
what they have extracted, so neither repeats the other's work.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from revoca.config.files import read_config
from revoca.config.study import Study, load_study
from revoca.corpora.inputs import source_of
from revoca.corpora.survey import survey_corpus
from revoca.errors import InputError, naming
from revoca.features.corpus import acquire_table
from revoca.features.specs import build_extractor, extractor_spec
from revoca.features.study import with_progress
from revoca.io.storage import write_arrays, write_table
from revoca.pipeline.acquisition import cache_folder, remarks_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="the study's config file")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="default: results/STUDY/embeddings")
    parser.add_argument("--cores", type=int, default=1, metavar="N", help="samples at a time; default: 1")


def main(options: Namespace) -> int:
    study = load_study(read_config(options.config))
    if options.cores < 1:
        raise InputError("--cores must be 1 or more")
    folder = options.out or Path("results", study.study, "embeddings")
    written = 0
    for name, modality in study.modalities.items():
        if modality.format == "synthetic":
            print(f"{name}: passed over, as its corpus is synthetic")
        elif not modality.can_fail and modality.format == "vectors":
            print(f"{name}: passed over, as it holds vectors already")
        else:
            written += embed(study, name, folder, options.cores)
    if not written:
        raise InputError("no modality has pictures or recordings and a pretrained `extractor`, such as sface")
    return 0


def embed(study: Study, name: str, folder: Path, cores: int) -> bool:
    """Write one modality's files, and return whether its extractor allows that."""
    with naming(f"modalities.{name}"):
        survey = survey_corpus(source_of(study, name))
    listing = survey.listing
    spec = extractor_spec(study, name, listing.kind)
    extractor = build_extractor(spec)
    if extractor.learns:
        print(f"{name}: passed over, as its extractor would learn from the samples that a study then tests")
        return False

    samples = pd.DataFrame(survey.all_samples(study.bad_samples))
    cache = cache_folder(spec, Path("results", study.study, "work"))
    acquired = acquire_table(extractor, samples, listing.root, cache, with_progress(name, cores, always=True))
    kept = samples[acquired.usable]
    labels = {f"{column}s": np.array(kept[column], str) for column in ("subject", "sample", "session")}
    vectors = np.asarray(extractor.embed(list(acquired.samples.values())))
    write_arrays(folder / f"{name}.npz", labels | {"vectors": vectors})
    left_out = [(row.subject, row.sample, row.reason, row.detail) for row in listing.left_out if row.sample]
    remarks = remarks_table(acquired, samples)
    remarks = pd.concat([remarks, pd.DataFrame(left_out, columns=remarks.columns[:-1])])
    write_table(folder / f"{name}.remarks.csv", remarks)

    print(f"{name}: {len(vectors):,} vectors of length {vectors.shape[1]} in {folder / f'{name}.npz'}")
    for row in remarks[(remarks["detail"] != "") | (remarks["outcome"] != "acquired")].itertuples():
        print(f"  {row.outcome}: {row.sample}: {row.detail}")
    return True
