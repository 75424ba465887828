import subprocess
from datetime import UTC, datetime
from shutil import which

import pytest
from pysequoia import ArmorKind, SignatureMode, Tsk, armor, sign

from support.apt_repo import MIRROR, RASPBIAN, apt_server, clear_sign, make_deb
from wheel_replay.errors import InputError, IntegrityError
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.debian import load_recipes
from wheel_replay.sources.debian.signature import pinned_keys, signed_text, users_keys
from wheel_replay.sources.known import KNOWN_SOURCES

RECIPES = load_recipes()
RASPBIAN_BOOKWORM = RECIPES["raspbian-bookworm"]
DEBS = [make_deb("gcc")]
STRANGER = Tsk.generate("Stranger <stranger@debian.example>")


@pytest.fixture
def server(tmp_path):
    with apt_server(tmp_path) as server:
        yield server


@pytest.mark.parametrize("recipe", [RECIPES["bookworm"], RASPBIAN_BOOKWORM], ids=lambda recipe: recipe.name)
def test_every_pinned_key_ships_and_passes_our_policy(recipe):
    assert {key.fingerprint.upper() for key in pinned_keys(recipe) if key.user_ids} == set(recipe.keys)


def test_a_shipped_key_counts_only_if_it_is_pinned():
    recipe = RECIPES["bookworm"]
    assert [key.fingerprint.upper() for key in pinned_keys(recipe._replace(keys=recipe.keys[:1]))] == [recipe.keys[0]]


@pytest.mark.parametrize("detached", [False, True])
def test_a_wrong_signature_is_refused(server, detached):
    server.publish(RASPBIAN, "bookworm", DEBS, key=STRANGER, detached=detached)
    with pytest.raises(IntegrityError, match="no good signature"):
        server.debian().available(RASPBIAN_BOOKWORM)
    with pytest.raises(IntegrityError, match="no good signature"):
        server.debian().resolve(RASPBIAN_BOOKWORM, ["gcc"])


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("InRelease", lambda text: text.replace(b"Suite: stable", b"Suite: stabl3")),
        ("InRelease", lambda text: text[text.index(b"Suite") : text.index(b"-----BEGIN PGP SIGNATURE")]),
        ("InRelease", lambda text: text[: len(text) - 100]),
        ("InRelease", lambda text: b""),
        ("Release", lambda text: text.replace(b"Suite: stable", b"Suite: stabl3")),
        ("Release.gpg", lambda text: b"<html>Please sign in</html>"),
        ("Release.gpg", lambda text: b""),
    ],
    ids=["edited", "unsigned", "cut", "empty", "edited beside its signature", "a page", "empty signature"],
)
def test_a_damaged_release_is_refused(server, name, change):
    server.publish(RASPBIAN, "bookworm", DEBS, detached=name != "InRelease")
    path = f"{RASPBIAN}/dists/bookworm/{name}"
    server.files[path] = change(server.files[path])
    with pytest.raises(IntegrityError):
        server.debian().resolve(RASPBIAN_BOOKWORM, ["gcc"])


def test_text_around_the_signed_part_is_not_read():
    document = b"Codename: before\n\n" + clear_sign(STRANGER, b"Codename: signed\n") + b"\nCodename: after\n"
    assert signed_text(document, None, [STRANGER.extract_certificate()]).strip() == b"Codename: signed"


def test_one_good_signature_among_several_is_enough(server):
    signatures = [
        sign(key.signer(), b"text", mode=SignatureMode.DETACHED, armor=False) for key in (STRANGER, server.key)
    ]
    in_one_block = armor(b"".join(signatures), ArmorKind.Signature).encode()
    in_two_blocks = "".join(armor(signature, ArmorKind.Signature) for signature in signatures).encode()
    keys = users_keys(server.keyring)
    assert [signed_text(b"text", detached, keys) for detached in (in_one_block, in_two_blocks)] == [b"text"] * 2


def test_the_users_key_does_not_vouch_for_a_built_in_address(server, tmp_path, monkeypatch):
    monkeypatch.setitem(KNOWN_SOURCES, "raspbian", f"{server.address}/{RASPBIAN}")
    server.publish(RASPBIAN, "bookworm", DEBS)
    debian = Sources(Settings(cache=tmp_path, debian_keyring=str(server.keyring))).debian
    with pytest.raises(IntegrityError):
        debian.available(RASPBIAN_BOOKWORM)


def test_what_a_key_vouched_for_is_not_believed_without_it(server):
    server.publish(MIRROR, "bookworm", DEBS)
    assert server.debian().resolve(RECIPES["bookworm"], ["gcc"])
    with pytest.raises(IntegrityError):
        server.debian(debian_keyring=None).resolve(RECIPES["bookworm"], ["gcc"])


@pytest.mark.parametrize("contents", [None, b"", b"no key"])
def test_an_unusable_keyring_is_a_wrong_call(tmp_path, contents):
    if contents is not None:
        (tmp_path / "key").write_bytes(contents)
    with pytest.raises(InputError, match="keyring"):
        users_keys(tmp_path / "key")


def test_a_key_that_had_expired_cannot_sign():
    key = Tsk.generate("Old <old@debian.example>", creation_time=datetime(2015, 1, 1, tzinfo=UTC))
    expired = key.extract_certificate().set_expiration(datetime(2016, 1, 1, tzinfo=UTC), key.certifier())
    document = clear_sign(key, b"text\n")
    assert signed_text(document, None, [key.extract_certificate()])
    assert signed_text(document, None, [expired]) is None


@pytest.mark.skipif(not which("gpg"), reason="only GnuPG makes keys as they were made in 2012")
def test_an_old_key_counts_for_what_it_signed_in_its_day_but_not_with_sha1(tmp_path_factory):
    home = tmp_path_factory.mktemp("g")  # short, for the agent's socket

    def gpg(day, *arguments):
        command = ["gpg", "--homedir", home, "--batch", "--quiet", "--faked-system-time", f"{day}T000000", *arguments]
        return subprocess.run(command, input=b"text\n", capture_output=True, check=True).stdout

    try:
        old_style = ["--passphrase", "", "--cert-digest-algo", "SHA1", "--allow-weak-key-signatures"]
        gpg("20120401", *old_style, "--quick-generate-key", "old@debian.example", "rsa2048", "sign", "8y")
        (home / "key").write_bytes(gpg("20120402", "--export"))
        strong, weak = (gpg("20190701", "--digest-algo", digest, "--clearsign") for digest in ("SHA256", "SHA1"))
    finally:
        subprocess.run(["gpgconf", "--homedir", home, "--kill", "gpg-agent"], check=True)
    keys = users_keys(home / "key")
    assert signed_text(strong, None, keys).strip() == b"text"
    assert signed_text(weak, None, keys) is None
