import pytest

from support.piplogs import BAD, GOOD, collapsed, read, stamped
from wheel_replay.logs.secrets import redact

TOKEN = "s3cr3t-s3cr3t-s3cr3t"


@pytest.mark.parametrize(
    ("url", "masked"),
    [
        ("https://me:{}@pypi.example/simple", "https://****@pypi.example/simple"),
        ("https://{}@pypi.example/simple", "https://****@pypi.example/simple"),
        ("https://{}:@pypi.example:8443/simple", "https://****@pypi.example:8443/simple"),
        ("git+https://{}:x-oauth-basic@git.example/a.git@v1", "git+https://****@git.example/a.git@v1"),
        ("https://me:a@b{}@pypi.example/", "https://****@pypi.example/"),
        ("https://me:a/{}@pypi.example/", "https://****@pypi.example/"),
        ("https://me@mail.example:{}@pypi.example/", "https://****@pypi.example/"),
        (
            "https://files.example/a.zip?x=1&private_token={}#md5=0",
            "https://files.example/a.zip?x=1&private_token=****#md5=0",
        ),
        ('"GET /a.zip?X-Amz-Signature={} HTTP/1.1"', '"GET /a.zip?X-Amz-Signature=**** HTTP/1.1"'),
        ("https://index.example/t/{}/simple", "https://index.example/t/****/simple"),
        ("https://index.example/1aBcD-xYzabcdefghijklmno/me/", "https://index.example/****/me/"),
        ("https://index.example/qTxWbnRkeLpaZuvm/me/python/simple/", "https://index.example/****/me/python/simple/"),
    ],
)
def test_secrets_are_masked(url, masked):
    assert redact(f"from {url.format(TOKEN)} now") == f"from {masked} now"


@pytest.mark.parametrize(
    "text",
    [
        "https://pypi.example:443/a@b",
        "https://git.example/a.git@main",
        "me@mail.example https://a.example/?page=2",
        "https://git.example/RaspberryPiFoundation/python3-gpio-examples/",
        "https://git.example/python3-gpio-examples/Library-2024-Final/",
    ],
)
def test_other_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("wrap", [str, collapsed])
@pytest.mark.parametrize("text", [GOOD, BAD], ids=["good", "bad"])
def test_no_part_of_a_spec_holds_a_secret(text, wrap):
    spec = read(wrap(stamped(text)).replace("https://", f"https://me:{TOKEN}@"))
    assert spec.index_urls[0] == "https://****@pypi.example/simple"
    assert TOKEN not in repr(vars(spec))
