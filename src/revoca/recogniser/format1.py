"""Reading a folder of format 1, whose files were signed under the master key, and not encrypted.

Each record had a salt, from which the key of its transforms followed, and a second database listed the salts
of the current records.
"""

import hmac
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from revoca.errors import InputError
from revoca.protection.base.keys import Key
from revoca.recogniser.records import Entry, laid_out

LEDGER = "ledger.sqlite"


def check_description(described: dict[str, Any], master: Key, folder: Path, key_file: Path) -> None:
    content = {name: value for name, value in described.items() if name != "tag"}
    if not _has_tag(master.derive("description"), content, described.get("tag")):
        if described.get("key_check") != _tag(master.derive("check"), "")[:16]:
            raise InputError(f"wrong key: {key_file} is not the key of {folder}")
        raise InputError(f"the description of {folder} has been edited or damaged since it was built")


def read_people(
    gallery: sqlite3.Connection, folder: Path, key: Key
) -> Iterator[tuple[str, str, Entry | None]]:
    """Yield each person's id, a key to encrypt their record, and the record unless it is damaged.

    That key is the same each time, so a restored backup's records are known if they have been revoked since.
    """
    with closing(sqlite3.connect(f"{(folder / LEDGER).as_uri()}?mode=rw", uri=True)) as ledger:
        claimed, salts = ledger.execute("SELECT tag, salts FROM current").fetchone() or ("", "")
    if not _has_tag(key.derive("ledger"), salts, claimed):
        raise InputError(f"{folder / LEDGER} has been edited or damaged, or is another system's")
    rows = {row[0]: row for row in gallery.execute("SELECT * FROM main.records")}
    for subject, salt in json.loads(salts).items():
        entry, row = None, rows.get(subject)
        if row and _has_tag(key.derive("record"), row[:-1], row[-1]) and row[3].hex() == salt:
            _, enrolled, samples, _, layout, values, _ = row
            arrays = laid_out(json.loads(layout), zlib.decompress(values))
            entry = Entry(
                subject, enrolled, json.loads(samples), key.derive("protection", salt).secret.hex(), arrays
            )
        yield subject, key.derive("storage", salt).secret.hex(), entry


def _tag(key: Key, content: Any) -> str:
    message = json.dumps(content, sort_keys=True, default=lambda blob: {"bytes": blob.hex()})
    return hmac.digest(key.secret, message.encode(), "sha256").hex()


def _has_tag(key: Key, content: Any, claimed: object) -> bool:
    return hmac.compare_digest(ascii(_tag(key, content)), ascii(claimed))
