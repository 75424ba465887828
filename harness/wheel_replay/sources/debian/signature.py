"""Checks a Release against the signing keys that we trust."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pysequoia import Cert, Policy, Sig, verify
from pysequoia.packet import PacketPile

from wheel_replay.errors import InputError
from wheel_replay.shipped import CONTAINERS
from wheel_replay.sources.debian.recipes import Recipe

_KEYS = CONTAINERS / "keys"
_POLICY = Policy.from_sequoia_config_file(_KEYS / "policy.toml")


def pinned_keys(recipe: Recipe) -> list[Cert]:
    shipped = Cert.split_file(str(_KEYS / f"{recipe.distribution}.asc"), _POLICY)
    return [key for key in shipped if key.fingerprint.upper() in recipe.keys]


def users_keys(keyring: str) -> list[Cert]:
    with suppress(OSError, RuntimeError):
        if keys := Cert.split_bytes(Path(keyring).read_bytes(), _POLICY):
            return keys
    raise InputError(f"{keyring} is no readable OpenPGP keyring", "Correct the debian-keyring setting.")


def signed_text(document: bytes, detached: bytes | None, keys: Sequence[Cert]) -> bytes | None:
    """The part of `document` that one of `keys` signed, or None. A key must have been valid when it signed."""
    for signature in [None] if detached is None else _signatures(detached):
        with suppress(RuntimeError):
            verified = verify(document, lambda _: list(keys), signature=signature, policy=_POLICY)
            if verified.valid_sigs:
                return verified.bytes if signature is None else document
    return None


def _signatures(detached: bytes) -> list[Sig]:
    """Debian's Release.gpg is several signers' armoured blocks, one after another."""
    signatures: list[Sig] = []
    for block in re.split(rb"(?=-----BEGIN PGP SIGNATURE)", detached):
        with suppress(RuntimeError):
            signatures += [Sig.from_bytes(bytes(packet)) for packet in PacketPile.from_bytes(block)]
    return signatures
