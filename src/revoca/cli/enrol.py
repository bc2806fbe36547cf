"""Store a person's protected record, or many people's.

    revoca enrol door ann --face ann/*.jpg --voice ann/*.wav
    revoca enrol door --all staff

Each modality of the system's config is a flag, which takes one file or more. With --all, a corpus is a folder
that has a folder for each person, or a file of vectors. Exit 1 then means that somebody was refused.
"""

from argparse import ArgumentParser, Namespace

from revoca.cli._system import add_subject, add_system, add_tolerate, open_system, shown
from revoca.errors import InputError
from revoca.recogniser.ledger import known

TAKES_NAMED_FILES = True


def add_arguments(parser: ArgumentParser) -> None:
    add_system(parser)
    add_tolerate(parser)
    add_subject(parser).required = False  # with `nargs="?"`, an id after a flag would be missed
    parser.add_argument(
        "--all", nargs="+", metavar="CORPUS", help="enrol everybody: one PATH, or NAME=PATH for each modality"
    )
    parser.add_argument("--replace", action="store_true", help="revoke the id's record, if it has one")
    parser.add_argument("--add", action="store_true", help="add samples that verify as the id to its record")
    parser.add_argument(
        "--allow-duplicate", action="store_true", help="even if they match another id: for twins"
    )


def main(options: Namespace) -> int:
    if (options.subject is None) == (options.all is None) or (options.all and (options.files or options.add)):
        raise InputError("give either an id and its samples, or --all and corpora")
    door, choices = (
        open_system(options),
        {"replace": options.replace, "allow_duplicate": options.allow_duplicate},
    )
    if not options.all:
        door.enrol(options.subject, add=options.add, **choices, **options.files)
        print(f"{'added to' if options.add else 'enrolled'}: {shown(options.subject)}")
        return 0
    from revoca.recogniser.bulk import read_people  # here, as the readers of corpora are slow to import

    refused = door.enrol_all(people := read_people(options.all, door.modalities), **choices)
    faults = {subject: cause for subject, cause in refused.items() if cause != known(subject)}
    for subject, cause in faults.items():
        print(f"refused: {shown(subject)}: {shown(cause)}")
    if earlier := len(refused) - len(faults):
        print(f"enrolled already, and left as they were: {earlier:,}")
    print(f"enrolled: {len(people) - len(refused):,} of {len(people) - earlier:,}")
    return 1 if faults else 0
