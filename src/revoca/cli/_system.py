"""What the recogniser's commands share."""

import json
import sys
from argparse import Action, ArgumentParser, Namespace
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from revoca.recogniser import Decision, Recogniser
from revoca.recogniser.keys import KEY_VARIABLE


def add_system(parser: ArgumentParser) -> None:
    parser.allow_abbrev = False  # a modality's name may be the start of a flag
    parser.add_argument("folder", type=Path, help="the system's folder")
    parser.add_argument("--key-file", metavar="FILE", help=f"the master key (default: ${KEY_VARIABLE})")


def add_subject(parser: ArgumentParser) -> Action:
    return parser.add_argument(
        "subject", help="the person's id: any text. Put -- before one that starts with -"
    )


def add_tolerate(parser: ArgumentParser) -> None:
    about = "a limit of quality that samples may miss, as a refusal names it in brackets"
    parser.add_argument("--tolerate", action="append", default=[], metavar="NAME", help=about)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def open_system(options: Namespace) -> Recogniser:
    return Recogniser(options.folder, options.key_file, tolerate=getattr(options, "tolerate", ()))


def shown(subject: str) -> str:
    """An id on one line, with nothing in it that a terminal would act on, or a reader would miss."""
    return subject if subject.isprintable() and subject == subject.strip() else json.dumps(subject)


def print_json(rows: list[Any]) -> None:
    print(json.dumps([asdict(row) for row in rows], default=datetime.isoformat))


def report(decision: Decision, options: Namespace) -> int:
    """Print a decision, and return its exit code."""
    if decision.unknown:  # for the operator; the answer, which a door may show, is that for any refusal
        print(f"revoca: {decision.subject!r} is not enrolled; `revoca list` prints the ids", file=sys.stderr)
    if options.json:
        names = ["subject", "accepted", "score", "threshold", *(["trait"] if decision.trait else [])]
        print(json.dumps({name: getattr(decision, name) for name in names}))
    else:
        verdict = "accepted" if decision else "refused"
        who = "nobody" if decision.subject is None else f"{verdict}: {shown(decision.subject)}"
        details = [f"{decision.trait} fails on its own"] if decision.trait else []
        if decision.score is not None:
            details.append(f"score {decision.score:.5f}, threshold {decision.threshold:.5f}")
        print(f"{who} ({': '.join(details)})" if details else who)
    return 0 if decision else 1
