"""The enrolled people's records, in SQLite.

Each record is encrypted under a random key of its own. The ledger holds those keys, and only the ledger is
encrypted under the master key. So a record dies with its key, and a new master key changes a single row.
"""

import hashlib
import json
import sqlite3
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from revoca.errors import InputError
from revoca.io.storage import locked
from revoca.protection.base.keys import Key
from revoca.recogniser import format1
from revoca.recogniser.events import LOG, Event, Happening, read_events, write_events
from revoca.recogniser.keys import NONCE_BYTES, decrypt, encrypt, keep_outside, provide_key, read_key
from revoca.recogniser.ledger import Ledger, Transaction, new_key
from revoca.recogniser.records import record_id
from revoca.recogniser.revocations import Revocations

GALLERY = "gallery.sqlite"
VERSION = 2
_SECONDS_TO_WAIT = 60  # for another process's commit
_TABLES = (
    "ledger (nonce BLOB, key_check BLOB, sealed BLOB)",
    "records (id TEXT PRIMARY KEY, sealed BLOB)",
    "extras (name TEXT PRIMARY KEY, sealed BLOB)",
)


class Gallery:
    """Each transaction has a connection of its own, so threads and processes may share a gallery.

    A transaction starts only if `described`, the content of `system.json`, is what the ledger was made for.
    """

    _last: tuple[object, Ledger | None]  # what was last read, after what tells whether it has changed

    def __init__(self, folder: Path, key_file: Path, described: dict[str, Any]) -> None:
        keep_outside(key_file, folder)
        self._folder, self._described, self._log = folder, described, folder / LOG
        self._digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        self._use_key(key_file)

    def create(self, fill: Callable[[Transaction], None]) -> None:
        """Make an empty gallery, with what `fill` keeps in it. The caller holds the folder's lock."""
        for name in (GALLERY, f"{GALLERY}-journal", LOG, format1.LEDGER):
            (self._folder / name).unlink(missing_ok=True)
        (self._folder / GALLERY).touch(0o600)
        with _connection(self._folder, "IMMEDIATE") as database:
            _create_tables(database, "main")
            fill(first := Transaction(database, Ledger(self._digest, revision=1)))
            self._commit(database, first.ledger, self._master)

    def settle(self) -> None:
        """Finish what format 1, a restored backup or a kill has left to do, if the folder can be written."""
        with self.reading() as view:
            [stored] = view.database.execute("SELECT count(*) FROM records").fetchone()
        restored = stored > sum(map(len, view.ledger.people.values()))
        if restored or not view.ledger.revision:
            with suppress(InputError, OSError), self.changing():
                pass
        with suppress(InputError):
            self._revocations.extend(view.ledger.revoked)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Yield the gallery as it is, less those revoked since a backup. A known ledger is not reread."""
        with _connection(self._folder) as database:
            if self._version(database) == 1:
                yield Transaction(database, self._unrevoked(self._upgrade(database, "temp")))
                return
            state = database.execute("SELECT nonce FROM ledger").fetchone(), self._revocations.sizes()
            known, ledger = self._last
            if state != known or not ledger:
                self._last = state, (ledger := self._unrevoked(self._stored(database)))
            yield Transaction(database, ledger)

    @contextmanager
    def changing(self, master: Key | None = None) -> Iterator[Transaction]:
        """Yield a transaction that is committed whole or not at all, under a new `master` key if given."""
        with locked(self._folder), _connection(self._folder, "IMMEDIATE") as database:
            upgrades = self._version(database) == 1
            ledger = self._upgrade(database, "main") if upgrades else self._stored(database)
            change, revoked = Transaction(database, ledger), len(ledger.revoked)
            for subject in ledger.people.keys() - self._unrevoked(ledger).people.keys():
                change.erase(subject)
            yield change
            ledger.revision += 1
            write_events(self._log, ledger.log_keys[0], change.happenings, ledger.revision)
            if master:
                ledger.log_keys.insert(0, new_key())
            self._commit(database, ledger, master or self._master)
            (self._folder / format1.LEDGER).unlink(missing_ok=True)
            if (revokes := len(ledger.revoked) > revoked) and not master:  # `rekey` lists beside its new key
                self._revocations.extend(ledger.revoked)
            if upgrades or revokes:
                # A row that has moved between pages can leave a copy behind, which `secure_delete` misses.
                try:
                    database.execute("VACUUM")
                except sqlite3.Error as error:
                    warnings.warn(f"done, but old bytes may remain in {GALLERY}: {error}", stacklevel=1)

    def rekey(self, key_file: Path) -> None:
        keep_outside(key_file, self._folder)
        if (master := provide_key(key_file)) == self._master:
            raise InputError(f"{key_file} holds the present key; name a new file")
        with self.changing(master) as change:
            if _key_check(master).hex() in self._revocations.read().union(change.ledger.revoked):
                raise InputError(f"{key_file} holds a key that was replaced before; name a new file")
            change.ledger.revoked.append(_key_check(self._master).hex())
            change.happenings.append(("rekeyed", None))
        self._use_key(key_file)
        self.settle()

    def note(self, ledger: Ledger, happening: Happening) -> None:
        """Log a decision. It stands even if that fails, or a full disk would lock everybody out."""
        try:
            if ledger.revision:  # a read-only folder of format 1 has no key for its log
                write_events(self._log, ledger.log_keys[0], [happening])
        except OSError as error:
            warnings.warn(f"the decision was not logged: {error}", stacklevel=1)

    def events(self) -> list[Event]:
        with self.reading() as view:
            return read_events(self._log, view.ledger.log_keys, view.ledger.revision)

    def _use_key(self, key_file: Path) -> None:
        self._key_file, self._master = key_file, read_key(key_file)
        self._revocations = Revocations(self._digest, key_file)
        self._last = None, None

    def _version(self, database: sqlite3.Connection) -> int:
        [version] = database.execute("PRAGMA user_version").fetchone()
        if not 1 <= version <= VERSION:
            advice = "upgrade revoca" if version > VERSION else "it is damaged"
            raise InputError(
                f"{self._folder / GALLERY} has format version {version}, and this revoca reads up to "
                f"{VERSION}: {advice}"
            )
        return version

    def _stored(self, database: sqlite3.Connection) -> Ledger:
        row = database.execute("SELECT key_check, sealed FROM ledger").fetchone() or (None, b"")
        if not (content := decrypt(self._master.derive("ledger").secret, row[1])):
            if row[0] not in (None, _key_check(self._master)):
                raise InputError(f"wrong key: {self._key_file} is not the key of {self._folder}")
            raise InputError(f"the ledger in {self._folder / GALLERY} has been edited or damaged")
        if (ledger := Ledger(**json.loads(content))).description != self._digest:
            raise InputError(
                f"the description of {self._folder} has been edited or damaged since it was built, or its "
                "gallery is another system's"
            )
        return ledger

    def _unrevoked(self, ledger: Ledger) -> Ledger:
        if not (since := self._revocations.read().difference(ledger.revoked)):
            return ledger
        people = {
            name: keys for name, keys in ledger.people.items() if since.isdisjoint(map(record_id, keys))
        }
        return replace(ledger, people=people)

    def _upgrade(self, database: sqlite3.Connection, schema: str) -> Ledger:
        """Put a gallery of format 1 in today's tables: for good, or in `temp` for this connection alone."""
        format1.check_description(self._described, self._master, self._folder, self._key_file)
        key = self._master.derive("system", self._described["id"])
        people = list(format1.read_people(database, self._folder, key))
        upgraded = Transaction(database, Ledger(self._digest))
        if schema == "main":
            database.execute("DROP TABLE records")
            self._log.unlink(missing_ok=True)  # it outlived a restore or a kill, and its key is lost
        else:  # no record will be made under it, but it must not change from one reading to the next
            upgraded.ledger.group = key.secret.hex()
        _create_tables(database, schema)
        for subject, record_key, entry in people:
            if entry:
                upgraded.store(entry, record_key)
            upgraded.ledger.people[subject] = [record_key]
        return upgraded.ledger

    def _commit(self, database: sqlite3.Connection, ledger: Ledger, master: Key) -> None:
        sealed = encrypt(master.derive("ledger").secret, json.dumps(vars(ledger)).encode())
        database.execute("DELETE FROM ledger")
        database.execute(
            "INSERT INTO ledger VALUES (?, ?, ?)", [sealed[:NONCE_BYTES], _key_check(master), sealed]
        )
        database.commit()


def holds_records(folder: Path) -> bool:
    """Return whether anybody is enrolled there, under whatever key."""
    if not (folder / GALLERY).exists():
        return False
    with _connection(folder) as database:
        made = database.execute("SELECT 1 FROM sqlite_master").fetchone()  # a killed build may leave no table
        return bool(made and database.execute("SELECT 1 FROM records").fetchone())


@contextmanager
def _connection(folder: Path, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
    """Yield a connection in a transaction. It creates no file, and undoes what was not committed."""
    address = f"{(folder / GALLERY).absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, _SECONDS_TO_WAIT, isolation_level=None, uri=True)) as database:
            if kind == "IMMEDIATE":
                database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA")
            database.execute(f"BEGIN {kind}")
            yield database
    except sqlite3.Error as error:
        raise InputError(f"the gallery in {folder}: {error}") from None


def _create_tables(database: sqlite3.Connection, schema: str) -> None:
    database.execute(f"PRAGMA {schema}.user_version = {VERSION}")
    for table in _TABLES:
        database.execute(f"CREATE TABLE {schema}.{table}")


def _key_check(master: Key) -> bytes:
    """Return what tells one master key from another, and nothing else of it."""
    return master.derive("check").derive("ledger").secret[:8]
