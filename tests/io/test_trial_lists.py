import numpy as np
import pytest

from revoca.errors import InputError
from revoca.io.trial_lists import read_trial_list, trial_list_files

LISTS = {
    "voxceleb": "1 a/a_0001.jpg a/a_0002.jpg\n0 a/a_0001.jpg b/b_0012.jpg\n",
    "kaldi": "a/a_0001.jpg a/a_0002.jpg target\na/a_0001.jpg b/b_0012.jpg nontarget\n",
    "lfw": "1\na\t1\t2\na\t1\tb\t12\n",
}
SAVINGS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("/", "\\"),
    "typed": lambda text: "\n" + text.replace("\t", "  ").replace("\n", " \n\n").replace("a/a", "./a/a"),
    "no last newline": lambda text: text.replace(" ", "\t").strip(),
}
BOB = {
    "dev/for_enrolling.csv": "path,subject_id,template_id\na/1,a,A\nb/1,b,B\n./a/2,a,A\n",
    "dev/for_probing.csv": "path;subject_id;template_id\na/3;a;1\nb\\2;b;2\n",
}


def pairs(trials):
    return [
        (*trials.references[reference], trials.probes[probe], genuine)
        for reference, probe, genuine in zip(trials.reference, trials.probe, trials.genuine, strict=True)
    ]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.mark.parametrize("saved", SAVINGS)
@pytest.mark.parametrize("format", LISTS)
def test_pairs_however_they_were_saved(tmp_path, format, saved):
    path = write(tmp_path, {"list": SAVINGS[saved](LISTS[format])}) / "list"
    found = read_trial_list(format, path)
    assert pairs(found.eval) == [
        ("a/a_0001.jpg", "a/a_0002.jpg", True),
        ("a/a_0001.jpg", "b/b_0012.jpg", False),
    ]
    assert found.folds is None
    assert trial_list_files(format, path) == [path]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("voxceleb", "1 a b\n\n2 a b\n", "list, line 3: expected `1|0"),
        ("voxceleb", LISTS["kaldi"], "line 1: expected"),
        ("kaldi", "a b target\na b\n", "line 2: expected"),
        ("kaldi", "\n", "lists no trials"),
        ("lfw", "a 1 2\n", "line 1: expected `FOLDS PAIRS`"),
        ("lfw", "1\na 1 b\n", "line 2: expected"),
        ("lfw", "10 300\na 1 2\n", "promises 6,000 pairs"),
    ],
)
def test_a_bad_line_is_named(tmp_path, format, text, message):
    with pytest.raises(InputError) as error:
        read_trial_list(format, write(tmp_path, {"list": text}) / "list")
    assert message in str(error.value)


def test_bob_is_all_against_all_unless_it_lists_matches(tmp_path):
    everything = [
        ("a/1", "a/2", "a/3", True),
        ("a/1", "a/2", "b/2", False),
        ("b/1", "a/3", False),
        ("b/1", "b/2", True),
    ]
    found = read_trial_list("bob", write(tmp_path, BOB))
    assert (pairs(found.eval), found.dev) == (everything, None)

    more = {name.replace("dev", "eval"): text for name, text in BOB.items()}
    more["eval/for_matching.csv"] = "enroll_template_id,probe_template_id\nB,2\nB,1\n"
    more["train/for_background_model.csv"] = "key,subject_id\nc/1,c\n"
    found = read_trial_list("bob", write(tmp_path, more))
    assert (pairs(found.eval), pairs(found.dev), found.train) == (everything[:1:-1], everything, ["c/1"])
    assert set(trial_list_files("bob", tmp_path)) == set(tmp_path.rglob("*.csv"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "for_matching",
            "enroll_template_id,probe_template_id\nA,1\nA,7\n",
            "line 3: for_probing.csv has no",
        ),
        ("for_probing", "path,subject_id,template_id\na/3,a,1\na/4,a,1\n", "a probe is one sample"),
        ("for_enrolling", "path,subject_id,template_id\na/1,a,A\nb/1,b,A\n", "line 3: template 'A' is of"),
        ("for_enrolling", "path,subject_id\na/1,a\n", "no column 'template_id'"),
    ],
)
def test_bad_bob_tables(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read_trial_list("bob", write(tmp_path, BOB | {f"dev/{name}.csv": text}))


def test_a_bob_subjects_accents_may_be_written_either_way(tmp_path):
    clean = read_trial_list("bob", write(tmp_path, BOB))
    accented = {name: text.replace(",a,", ",e\u0301,", 1) for name, text in BOB.items()}
    accented = {name: text.replace(",a,", ",é,").replace(";a;", ";é;") for name, text in accented.items()}
    assert pairs(read_trial_list("bob", write(tmp_path, accented)).eval) == pairs(clean.eval)


def test_a_bob_protocol_is_a_folder(tmp_path):
    with pytest.raises(InputError, match="is a folder that holds"):
        read_trial_list("bob", write(tmp_path, BOB) / "dev")


def test_the_real_lfw_list(shared_data):
    found = read_trial_list("lfw", shared_data / "peers/lfw/pairs.txt")
    assert len(found.names) == 7701
    assert len({name.split("/")[0] for name in found.names}) == 4281
    assert np.bincount(found.folds, found.eval.genuine).tolist() == [300] * 10
