import gzip
import ssl
import time
import traceback

import pytest
import trustme

from support.index_server import FileServer, Reply
from support.large import must_end
from wheel_replay.errors import InputError, NotFoundError, UnavailableError
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources, addresses
from wheel_replay.sources.known import KNOWN_SOURCES

DATA = bytes(range(256)) * 1000
SECRET = "hunter" + "2"  # in two parts, so that a traceback's source lines do not hold it
READERS = {
    "get": lambda http, url, **limit: http.get(url, **limit),
    "stream": lambda http, url, **limit: b"".join(http.stream(url, **limit)),
}
either_way = pytest.mark.parametrize("read", READERS.values(), ids=READERS)


@pytest.fixture
def http(new_sources, index):
    index.files["/file"] = DATA
    return new_sources().http


@either_way
@pytest.mark.parametrize("fault", ["429", "503", "cut", "slow"])
def test_a_passing_fault_is_retried(http, index, read, fault):
    http.patience = http.patience._replace(silence=0.3, attempts=6)
    index.fail(fault, times=1)
    assert read(http, f"{index.url}/file") == DATA
    assert index.hits() >= 2


@either_way
@pytest.mark.parametrize(
    ("fault", "reason"),
    [("429", "429"), ("503", "503"), ("cut", "cut short"), ("slow", "in time"), ("trickle", "too slow")],
)
def test_a_lasting_fault_ends_after_a_bounded_number_of_attempts(http, index, read, fault, reason):
    http.patience = http.patience._replace(attempts=2, silence=0.2 if fault in ("slow", "trickle") else 5)
    index.fail(fault)
    with pytest.raises(UnavailableError, match=f"2 attempts: .*{reason}"):
        read(http, f"{index.url}/file")
    assert index.hits() == 2


@must_end
@pytest.mark.parametrize("retry_after", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_retry_after_is_heeded_up_to_a_cap(http, index, retry_after):
    http.patience = http.patience._replace(longest_pause=0.2)
    index.retry_after = retry_after
    index.fail("429", times=1)
    start = time.monotonic()
    http.get(f"{index.url}/file")
    assert time.monotonic() - start >= 0.2


def test_a_senseless_retry_after_is_ignored(http, index):
    index.retry_after = "soon"
    index.fail("503", times=1)
    assert http.get(f"{index.url}/file") == DATA


def test_not_found_is_not_retried(http, index):
    with pytest.raises(NotFoundError):
        http.get(f"{index.url}/other")
    assert index.hits() == 1


@either_way
def test_size_cap(http, index, read):
    assert read(http, f"{index.url}/file", limit=len(DATA)) == DATA
    with pytest.raises(UnavailableError, match="larger than the limit"):
        read(http, f"{index.url}/file", limit=len(DATA) - 1)


def test_a_page_is_decoded_within_the_cap_and_a_file_is_not(http, index):
    packed = gzip.compress(bytes(1_000_000))
    index.files["/a.gz"] = Reply(packed, {"Content-Encoding": "gzip"})
    assert b"".join(http.stream(f"{index.url}/a.gz")) == packed
    assert http.get(f"{index.url}/a.gz") == bytes(1_000_000)
    with pytest.raises(UnavailableError, match="larger than the limit"):
        http.get(f"{index.url}/a.gz", limit=100_000)


def test_offline_asks_nothing(new_sources, index):
    with pytest.raises(UnavailableError, match="offline"):
        new_sources(offline=True).http.get(f"{index.url}/file")
    assert not index.requests


@pytest.mark.parametrize(
    "trouble", ["missing", "refused", "503", "cut", "down", "loop", "to a file", "bad port", "proxy"]
)
def test_no_error_holds_a_secret(new_sources, index, monkeypatch, trouble):
    path = f"/{SECRET}/file"
    url = f"{index.url}{path}?token={SECRET}".replace("://", f"://me:{SECRET}@")
    replies = {"refused": Reply(b"", status=403), "loop": Reply(b"", {"Location": url}, 302), "cut": DATA}
    replies["to a file"] = Reply(b"", {"Location": f"file://{path}"}, 302)
    index.files[path] = replies.get(trouble)
    if trouble in ("503", "cut"):
        index.fail(trouble)
    if trouble in ("down", "proxy"):
        index.stop()
    if trouble == "proxy":
        monkeypatch.setenv("PIP_PROXY", url)
    if trouble == "bad port":
        url = url.replace("@", "/@")
    with pytest.raises((UnavailableError, InputError)) as caught:
        new_sources().http.get(url)
    assert SECRET not in "".join(traceback.format_exception(caught.value)) + str(caught.value.remedy)


def test_credentials_go_only_to_their_own_server(http):
    with FileServer(login=("me", "p@ss/word")) as private, FileServer() as other:
        private.files = {"/here": b"a", "/moved": Reply(b"", {"Location": f"{other.url}/there"}, 302)}
        other.files["/there"] = b"b"
        http.log_in(private.with_login(private.url))
        urls = [f"{private.url}/here", f"{private.url}/moved", f"{other.url}/there"]
        assert [http.get(url) for url in urls] == [b"a", b"b", b"b"]
        assert ["Authorization" in request.headers for request in other.requests] == [False, False]


@pytest.mark.parametrize("variable", ["PIP_PROXY", "http_proxy"])
def test_the_users_proxy_is_used(new_sources, index, monkeypatch, variable):
    with FileServer() as proxy:
        proxy.files["/file"] = b"by proxy"
        monkeypatch.setenv(variable, proxy.url)
        assert new_sources().http.get(f"{index.url}/file") == b"by proxy"
    assert not index.requests


@pytest.fixture
def tls(tmp_path, monkeypatch):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("me.example").private_key_and_cert_chain_pem.write_to_path(tmp_path / "me.pem")
    return context


@pytest.mark.parametrize("variable", ["PIP_CERT", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_the_users_authority_is_trusted(new_sources, tls, tmp_path, monkeypatch, variable):
    with FileServer(tls=tls) as server:
        server.files["/file"] = b"safe"
        with pytest.raises(UnavailableError, match="TLS"):
            new_sources().http.get(f"{server.url}/file")
        monkeypatch.setenv(variable, str(tmp_path / "absent.pem"))
        with pytest.raises(UnavailableError, match="certificate file"):
            new_sources().http.get(f"{server.url}/file")
        monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
        assert new_sources().http.get(f"{server.url}/file") == b"safe"


def test_the_users_client_certificate_is_shown(new_sources, tls, tmp_path, monkeypatch):
    tls.verify_mode = ssl.CERT_REQUIRED
    monkeypatch.setenv("PIP_CERT", str(tmp_path / "ca.pem"))
    with FileServer(tls=tls) as server:
        server.files["/file"] = b"safe"
        with pytest.raises(UnavailableError):
            new_sources().http.get(f"{server.url}/file")
        monkeypatch.setenv("PIP_CLIENT_CERT", str(tmp_path / "me.pem"))
        assert new_sources().http.get(f"{server.url}/file") == b"safe"


def test_download_log(new_sources, index, tmp_path):
    index.files["/build.log"] = b"text"
    (tmp_path / "private").write_text("text")
    assert new_sources().download_log(f"{index.url}/build.log") == b"text"
    for wrong in (f"{index.url}/other.log", (tmp_path / "private").as_uri()):
        with pytest.raises(InputError):
            new_sources().download_log(wrong)


@pytest.mark.parametrize("name", KNOWN_SOURCES)
def test_known_sources(name):
    def known(**settings):
        return Sources(Settings(**settings)).known(name)

    assert known() == KNOWN_SOURCES[name]
    assert known(sources="configured") is None
    assert known(sources="configured", known_sources={name: "http://own.example/"}) == "http://own.example"
    assert known(known_sources={name: ""}) is None


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("https://www.wheels.example:443/a", True),
        ("https://archive1.wheels.example/a", True),
        ("https://otherwheels.example/a", False),
        ("https://www.wheels.example.other.example/a", False),
        ("https://other.example\\@www.wheels.example/a", False),
        ("https://www.wheels.example:8443/a", False),
        ("http://www.wheels.example/a", False),
        ("https://[/a", False),
    ],
)
def test_same_site(url, same):
    assert addresses.same_site(url, "https://www.wheels.example") is same
