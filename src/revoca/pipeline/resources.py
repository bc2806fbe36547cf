"""Threads and memory for the identification rules, from the size of the study."""

from dataclasses import dataclass

_INTERPRETER_MB = 400  # Python with NumPy, scikit-learn and numba
_JOB_MB = 7000  # folds run side by side only while they fit in this
_SAMPLES_A_THREAD = 500
_SMALL, _LARGE = 50, 200  # subjects
_SUBJECTS_A_THREAD = 250  # in a smaller study, a job on each core keeps them busier


@dataclass(frozen=True)
class Demand:
    """What a job asks of Snakemake. Its threads each work on a fold, which takes `fold_mb`."""

    threads: int
    shared_mb: float
    fold_mb: float

    def mem_mb(self, wildcards: object, threads: int) -> int:
        return round(_INTERPRETER_MB + self.shared_mb + threads * self.fold_mb)


@dataclass(frozen=True)
class Workload:
    subjects: int
    samples: int
    folds: int
    members: int

    @property
    def small(self) -> bool:
        return self.subjects < _SMALL

    @property
    def large(self) -> bool:
        """Whether the work on one modality is long enough for a job of its own."""
        return self.subjects >= _LARGE

    def features(self, values: int) -> Demand:
        """`values` is the number of pixels in a picture, or of cepstral values in a long clip."""
        return self._demand(shared=self.samples * values * 8, fold=self.samples * values * 40 + 300e6)

    def acquisition(self, features: Demand, *, network: bool) -> Demand:
        """A network takes a sample on each thread, which may be a large photo or a long clip."""
        if not network:
            return Demand(1, features.shared_mb, features.fold_mb)
        return Demand(min(1 + self.samples // _SAMPLES_A_THREAD, 8), features.shared_mb + 300, 600)

    def templates(self, length: int, width: int) -> Demand:
        """From `length` features to `width` values. Also GA 2, whose tables are of the same order."""
        return self._demand(
            shared=0, fold=self.samples * (width * 100 + self.subjects * 16) + length * width * 24
        )

    def scoring(self, length: int, width: int, keys: int) -> Demand:
        """A dataset and its copies while a scheme is fitted, each key's scheme, and all runs' scores."""
        trials = min(self.samples**2, 10**6) + 8 * self.samples
        schemes = (12 + 3 * keys) * 3 * length * min(width, 8192)
        return self._demand(shared=100e6, fold=8 * (5 * self.samples * length + schemes + 6 * keys * trials))

    def outputs(self, length: int, width: int) -> Demand:
        """Training the members: the outputs of three learners for each block."""
        return self._demand(
            shared=0, fold=self.samples * (width * 60 + self.subjects * (self.members * 8 + 40))
        )

    def ensembles(self) -> Demand:
        """An ensemble's outputs, weighted copies of them, and the SVM's kernel."""
        return self._demand(
            shared=0, fold=self.samples * (self.subjects * self.members * 24 + self.samples * 8)
        )

    def _demand(self, *, shared: float, fold: float) -> Demand:
        fitting = int((_JOB_MB - _INTERPRETER_MB - shared / 1e6) / (fold / 1e6))
        threads = max(1, min(self.folds, self.subjects // _SUBJECTS_A_THREAD, fitting))
        return Demand(threads, shared / 1e6, fold / 1e6)
