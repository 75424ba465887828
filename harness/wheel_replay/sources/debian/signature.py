"""Checks a Release against the signing keys that we trust."""

from collections.abc import Sequence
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
    try:
        return Cert.split_bytes(Path(keyring).read_bytes(), _POLICY)
    except (OSError, RuntimeError) as error:
        raise InputError(f"{keyring} is no readable OpenPGP keyring", "Correct the debian-keyring setting.") from error


def signed_text(document: bytes, detached: bytes | None, keys: Sequence[Cert]) -> bytes | None:
    """The part of `document` that one of `keys` signed, or None. A key must have been valid when it signed."""
    try:
        packets = PacketPile.from_bytes(detached) if detached is not None else None
        signatures = [None] if packets is None else [Sig.from_bytes(bytes(packet)) for packet in packets]
    except RuntimeError:
        return None
    for signature in signatures:
        try:
            verified = verify(document, lambda _: list(keys), signature=signature, policy=_POLICY)
        except RuntimeError:
            continue
        if verified.valid_sigs:
            return verified.bytes if signature is None else document
    return None
