import numpy as np
import pytest
import soundfile
from PIL import Image

from revoca.corpora.synthetic.faces import write_ar
from revoca.corpora.synthetic.names import face_id, speaker_id
from revoca.corpora.synthetic.voices import BACKGROUND_SPEAKERS, write_timit
from revoca.errors import InputError
from revoca.limits import MAX_SUBJECTS


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_voices_are_sphere_files_in_a_timit_tree(tmp_path):
    write_timit(tmp_path, subjects=3, samples=4, seed=0)
    assert sorted(path.name for path in tmp_path.glob("TRAIN/DR?/*")) == sorted(map(speaker_id, range(3)))
    assert len(list(tmp_path.glob("TEST/DR?/*"))) == BACKGROUND_SPEAKERS
    clips = sorted(tmp_path.glob("TRAIN/DR1/FAAA0/*"))
    assert [clip.stem for clip in clips] == ["SA1", "SA2", "SX1", "SX2", "SX3", "SX4"]
    info = soundfile.info(clips[0])
    assert (info.format, info.samplerate, info.channels) == ("NIST", 16_000, 1)
    assert f"sample_count -i {info.frames}\n".encode() in clips[0].read_bytes()


def test_faces_are_a_cropped_ar_set_in_which_a_subject_resembles_themselves(tmp_path):
    write_ar(tmp_path, subjects=6, samples=4, seed=0)
    files = sorted(tmp_path.iterdir())
    assert [file.name for file in files] == [
        f"{s}-{k:02d}.bmp" for s in sorted(map(face_id, range(6))) for k in range(1, 8)
    ]
    pictures = np.array([Image.open(file) for file in files], dtype=float).reshape(6, 7, 165, 120, 3)
    assert pictures.var(axis=1).mean() < pictures.var(axis=0).mean() / 2


@pytest.mark.parametrize("write", [write_timit, write_ar])
def test_a_sample_follows_from_the_seed_alone_and_none_repeats(tmp_path, write):
    for name, subjects, seed in (("small", 1, 0), ("large", 2, 0), ("other", 1, 1)):
        write(tmp_path / name, subjects=subjects, samples=1, seed=seed)
    small, large, other = (contents(tmp_path / name) for name in ("small", "large", "other"))
    assert small.items() < large.items()
    assert len({*large.values(), *other.values()}) == len(large) + len(other)


@pytest.mark.parametrize("id_of", [speaker_id, face_id])
def test_ids_stay_distinct_in_the_largest_study(id_of):
    assert len(set(map(id_of, range(MAX_SUBJECTS)))) == MAX_SUBJECTS


def test_more_images_than_ar_has_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"samples: .* at most 26"):
        write_ar(tmp_path, subjects=1, samples=27, seed=0)
