"""Listing a corpus and decoding its samples, to find the bad ones and the duplicates before any job.

Decoding is remembered by path, size, time and revoca's code.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from revoca.corpora.formats import ar, embeddings, folders, kaldi, manifest, timit
from revoca.corpora.listing.files import kind_of, list_files, path_from
from revoca.corpora.listing.samples import LeftOut, Listing, Sample, Source, summarise
from revoca.corpora.listing.selection import narrow
from revoca.errors import FailureToAcquire, InputError
from revoca.io import audio, images
from revoca.io.digests import digest, file_digest
from revoca.io.vectors import vector_files

CACHE = Path(".snakemake/revoca")
MEND = "bad_samples: mend or remove the samples above, or set `bad_samples: skip`"
READERS = {"face": images, "voice": audio}
_FORMATS = {
    "ar": ar,
    "folders": folders,
    "kaldi": kaldi,
    "manifest": manifest,
    "timit": timit,
    "vectors": embeddings,
}
_SECONDS_BETWEEN_LINES = 10
_EMPTY = "empty"  # in place of the digest of a blank picture or a silent clip

Recall = Callable[[str, Sequence[Path], Callable[[], Any]], Any]


@dataclass(frozen=True)
class Survey:
    listing: Listing  # of usable samples, no two alike
    subjects: list[str]  # in order, with those that have no usable sample
    bad: list[Sample]
    if_mended: Listing  # with the bad samples in their places
    lends_speakers: bool  # whether the subjects that a study does not take train the UBM

    def faults(self, samples: Iterable[Sample]) -> list[str]:
        """Return a line for each of these bad samples."""
        return [f"{self.listing.root / sample.path}: {sample.fault}" for sample in samples]

    def all_samples(self, bad_samples: str) -> list[Sample]:
        """Return every usable sample, for a use without a study's quotas. `bad_samples` is the setting."""
        if not self.listing.samples or (self.bad and bad_samples == "stop"):
            raise InputError("\n".join([*self.faults(self.bad), MEND]))
        return self.listing.samples

    def background(self, cohort: Sequence[str]) -> list[Sample]:
        """The UBM's clips: never a study subject's."""
        taken = set(cohort)
        clips = self.listing.samples if self.lends_speakers else self.listing.background
        return [clip for clip in clips if clip.subject not in taken]


def survey_corpus(source: Source, cache: Path | None = CACHE, listing: Listing | None = None) -> Survey:
    """Read the samples that the settings select, or those of `listing`. Bad ones are returned, not raised."""
    listing = listing or _list(source, cache)
    narrow(listing, source)
    if source.background:
        _add_background(listing, Path(source.background))
    subjects = list(dict.fromkeys(sample.subject for sample in listing.samples))
    if listing.kind in READERS:
        reader = READERS[listing.kind]
        with _remembering(cache, Path(source.path), listing.kind) as recall:
            listing.samples = list(_decode(listing.samples, listing.root, reader, recall, source.can_fail))
            listing.background = list(_decode(listing.background, listing.root, reader, recall, False))

    bad = [sample for sample in listing.samples + listing.background if sample.fault]
    listing.left_out += [LeftOut(sample.subject, sample.sample, "bad sample", sample.fault) for sample in bad]
    first: dict[str, Sample] = {}
    for samples in (listing.samples, listing.background):
        if source.trials and samples is listing.samples:  # a list's trials are scored as it names them
            first = {sample.digest: sample for sample in samples}
            continue
        for sample in (sample for sample in samples if not sample.fault):
            if (original := first.setdefault(sample.digest, sample)) is not sample:
                whose = "" if original.subject == sample.subject else f", of subject {original.subject}"
                detail = f"same as {original.sample}{whose}"
                listing.left_out.append(LeftOut(sample.subject, sample.sample, "duplicate", detail))
        samples[:] = [sample for sample in samples if sample.fault or first[sample.digest] is sample]
    usable = replace(
        listing,
        samples=[sample for sample in listing.samples if not sample.fault],
        background=[sample for sample in listing.background if not sample.fault],
    )
    lends = source.format == "timit" and not (source.background or source.can_fail)
    return Survey(usable, subjects, bad, listing, lends)


def _list(source: Source, cache: Path | None) -> Listing:
    module, path = _FORMATS[source.format], Path(source.path)
    if source.format != "vectors":
        return module.list_samples(source)

    def parse() -> tuple[int | None, list[Sample], list[LeftOut]]:
        listing = module.list_samples(source)
        return listing.length, listing.samples, listing.left_out

    with _remembering(cache, path, "vectors") as recall:
        length, rows, notes = recall(digest([source.columns, source.pattern]), vector_files(path), parse)
    samples, left_out = [Sample(*row) for row in rows], [LeftOut(*row) for row in notes]
    return Listing("vectors", path.parent, samples, left_out, length=length)


def _add_background(listing: Listing, folder: Path) -> None:
    if listing.kind != "voice":
        raise InputError("`background` trains the UBM of a voice, and these samples are pictures")
    if listing.root.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"`background` {folder} holds the study's own speakers; give a folder of others")
    others = []
    for name in list_files(folder):
        path = path_from(listing.root, folder / name)
        if kind_of(name) == "voice":
            listing.background.append(Sample(name.split("/")[0] if "/" in name else "", path, path))
        else:
            others.append(path)
    listing.left_out += summarise("not a recording", others)
    if not listing.background:
        raise InputError(f"`background`: found no recordings in {folder}")


def _decode(
    samples: list[Sample], root: Path, reader: ModuleType, recall: Recall, can_fail: bool
) -> Iterator[Sample]:
    def inspect(path: Path, item: str) -> tuple[str, str]:
        try:
            return reader.digest_sample(path, item), ""
        except FailureToAcquire as failure:
            return _EMPTY, str(failure)
        except InputError as error:
            return "", str(error)

    shown = time.monotonic()
    for done, sample in enumerate(samples):
        path = root / sample.path
        key = f"{sample.path}:{sample.item}"
        content, fault = recall(key, reader.files_of(path), partial(inspect, path, sample.item))
        if content == _EMPTY:  # two such samples are two failures, and no copies of each other
            content, fault = (digest([key, fault]), "") if can_fail else ("", fault)
        yield sample._replace(digest=content, fault=fault)
        if time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            print(f"revoca: read {done:,} of {len(samples):,} samples in {root}", file=sys.stderr)
            shown = time.monotonic()


@contextmanager
def _remembering(cache: Path | None, corpus: Path, kind: str) -> Iterator[Recall]:
    """Yield `recall(key, files, compute)`, which computes only if the files or revoca have changed."""
    readers = Path(__file__).parents[1].rglob("*.py")
    name = f"{digest([str(corpus.absolute()), kind, sorted(map(file_digest, readers))])[:32]}.json"
    known: dict[str, Any] = {}
    learned: dict[str, Any] = {}
    if cache:
        with suppress(OSError, ValueError):
            known = json.loads((cache / name).read_bytes())

    def recall(key: str, files: Sequence[Path], compute: Callable[[], Any]) -> Any:
        try:  # a copy can keep the time of modification, but not the time of change
            stamp = [[s.st_size, s.st_mtime_ns, s.st_ctime_ns] for s in map(Path.stat, files)]
        except OSError:
            return compute()
        if key not in known or known[key][0] != stamp:
            known[key] = learned[key] = [stamp, compute()]
        return known[key][1]

    try:
        yield recall
    finally:
        if cache and learned:
            with suppress(OSError):  # a full disk costs only time here
                cache.mkdir(parents=True, exist_ok=True)
                handle, draft = tempfile.mkstemp(dir=cache)  # jobs may write side by side
                with os.fdopen(handle, "w") as file:
                    json.dump(known, file)
                Path(draft).replace(cache / name)
