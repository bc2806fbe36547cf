"""The master key's file, and the cipher that everything about a person is stored under."""

import os
import warnings
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from revoca.errors import InputError
from revoca.io.storage import keep_private, locked, make_private_folder, write_durably
from revoca.protection.base.keys import KEY_BYTES, Key

KEY_VARIABLE = "REVOCA_KEY_FILE"
NONCE_BYTES = 12


def key_path(given: str | Path | None) -> Path:
    if path := given or os.environ.get(KEY_VARIABLE):
        return Path(path).expanduser().absolute()
    raise InputError(f"no key: name its file with --key-file, or in {KEY_VARIABLE}")


def keep_outside(path: Path, folder: Path) -> None:
    if path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"keep the key outside the system's folder: a copy of {folder} would take it along")


def read_key(path: Path) -> Key:
    """Return the key, unless others could have replaced it, or cannot be kept from reading it."""
    if not path.exists():
        raise InputError(f"no key file {path}")
    with path.open("rb") as file:
        secret = file.read(KEY_BYTES + 1)
    if len(secret) != KEY_BYTES:
        raise InputError(f"{path} is not a key, which is {KEY_BYTES} bytes, as `revoca build` writes them")
    if not (mode := path.stat().st_mode & 0o777) & 0o022:
        keep_private(path)
    if path.stat().st_mode & 0o026:
        raise InputError(
            f"the key {path} is open to other users (mode {mode:04o}): `chmod 600` it, "
            "and `revoca rekey` if anyone may have read it"
        )
    if mode & 0o004:
        warnings.warn(f"anyone could read {path}. It is private now; consider `revoca rekey`", stacklevel=2)
    return Key(secret)


def provide_key(path: Path) -> Key:
    """Return the key in a file. If there is none, it appears whole and private, and is never overwritten."""
    make_private_folder(path.parent)
    with locked(path.parent):
        if not path.exists():
            write_durably(path, Key.generate().secret)
    return read_key(path)


def encrypt(secret: bytes, content: bytes, context: bytes = b"") -> bytes:
    """Return a random nonce, then the content under AES-256-GCM. `context` is signed, and not stored."""
    nonce = os.urandom(NONCE_BYTES)
    return nonce + AESGCM(secret).encrypt(nonce, content, context)


def decrypt(secret: bytes, stored: bytes, context: bytes = b"") -> bytes | None:
    """Return the content, or None unless `encrypt` gave `stored` with this key and context."""
    try:
        return AESGCM(secret).decrypt(stored[:NONCE_BYTES], stored[NONCE_BYTES:], context)
    except (InvalidTag, TypeError, ValueError):  # the last two: an edit left no bytes, or too few
        return None
