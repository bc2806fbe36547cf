"""The ledger, which names and unlocks all that a gallery holds, and one transaction's view of the gallery."""

import secrets
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from revoca.errors import InputError
from revoca.protection.base.keys import KEY_BYTES
from revoca.recogniser.events import Happening
from revoca.recogniser.keys import decrypt, encrypt
from revoca.recogniser.records import Arrays, Entry, now, pack, record_id, unpack


def new_key() -> str:
    return secrets.token_hex(KEY_BYTES)


@dataclass
class Ledger:
    """All that is stored under the master key. The keys in it are random, and in hexadecimal."""

    description: str  # the digest of `system.json`
    group: str = field(default_factory=new_key)  # the key of new records' transforms
    log_keys: list[str] = field(default_factory=lambda: [new_key()])  # the latest first
    people: dict[str, list[str]] = field(default_factory=dict)  # by id, the key of each of their records
    revoked: list[str] = field(default_factory=list)  # the ids of erased records, and of replaced master keys
    former: dict[str, str] = field(default_factory=dict)  # by id, when somebody was revoked
    extras: dict[str, str] = field(default_factory=dict)  # by name, the key of arrays that are nobody's
    tail: dict[str, Any] | None = None  # what the enrolled people's scores ask of the thresholds
    revision: int = 0

    def passed_over(self, subjects: Collection[str]) -> dict[str, str]:
        """Return those who are enrolled or were revoked, each with why a bulk enrolment leaves them."""
        return {
            subject: known(subject)
            if subject in self.people
            else f"was revoked on {self.former[subject][:10]}; to let them back, enrol them alone"
            for subject in subjects
            if subject in self.people or subject in self.former
        }


@dataclass
class Transaction:
    """It notes what it changes, for the log."""

    database: sqlite3.Connection
    ledger: Ledger
    happenings: list[Happening] = field(default_factory=list)

    def entries(self, subject: str) -> list[Entry]:
        """Return a person's records; none if they are not enrolled."""
        return [self.entry(subject, key) for key in self.ledger.people.get(checked_id(subject), [])]

    def entry(self, subject: str, key: str) -> Entry:
        row = self.database.execute("SELECT sealed FROM records WHERE id = ?", [record_id(key)]).fetchone()
        if not row or not (content := decrypt(bytes.fromhex(key), row[0])):
            fault = "has been edited or damaged" if row else "is missing"
            raise InputError(f"the record of {subject!r} {fault}; revoke it, or enrol anew")
        arrays, (enrolled, samples, group) = unpack(content)
        return Entry(subject, enrolled, samples, group, arrays)

    def store(self, entry: Entry, key: str) -> None:
        """Add a record to its person's."""
        sealed = encrypt(bytes.fromhex(key), pack(entry.arrays, [entry.enrolled, entry.samples, entry.group]))
        earlier = self.ledger.people.get(checked_id(entry.subject), [])
        self.database.execute("INSERT INTO records VALUES (?, ?)", [record_id(key), sealed])
        self.ledger.people[entry.subject] = [*earlier, key]
        self.ledger.former.pop(entry.subject, None)
        self.happenings.append(("added" if earlier else "enrolled", entry.subject))

    def erase(self, subject: str) -> None:
        """Remove a person's records. It works on damaged ones too, which is how those are mended."""
        if checked_id(subject) not in self.ledger.people:
            raise InputError(f"{subject!r} is not enrolled")
        for record in map(record_id, self.ledger.people.pop(subject)):
            self.database.execute("DELETE FROM records WHERE id = ?", [record])
            self.ledger.revoked.append(record)
        self.ledger.former[subject] = now()
        self.happenings.append(("revoked", subject))

    def extra(self, name: str) -> Arrays | None:
        if name not in self.ledger.extras:
            return None
        row = self.database.execute("SELECT sealed FROM extras WHERE name = ?", [name]).fetchone()
        if not row or not (content := decrypt(bytes.fromhex(self.ledger.extras[name]), row[0])):
            raise InputError(f"the gallery's {name} have been edited or damaged; restore a backup")
        return unpack(content)[0]

    def keep(self, name: str, arrays: Arrays) -> None:
        self.ledger.extras[name] = key = new_key()
        sealed = encrypt(bytes.fromhex(key), pack(arrays))
        self.database.execute("REPLACE INTO extras VALUES (?, ?)", [name, sealed])


def checked_id(subject: str) -> str:
    with suppress(UnicodeError):
        if isinstance(subject, str) and subject.encode():
            return subject
    raise InputError(f"an id must be text, and not empty: {subject!r}")


def known(subject: str) -> str:
    return f"{subject!r} is enrolled already; to enrol anew, add --replace"
