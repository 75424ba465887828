"""Every request that we make: the user's certificates and proxies, bounded retries, and errors free of secrets."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.request import url2pathname

import requests
import urllib3
from requests.adapters import HTTPAdapter

from wheel_replay.errors import NotFoundError, UnavailableError
from wheel_replay.settings import MIB
from wheel_replay.sources import addresses
from wheel_replay.sources.addresses import shown
from wheel_replay.sources.cache import file_chunks
from wheel_replay.sources.pip_settings import pip_settings

MAX_PAGE = 256 * MIB
MAX_FILE = 4096 * MIB
_CHUNK = 64 * 1024
_PASSING = {408, 429, 500, 502, 503, 504, 520, 527}
_CERTIFICATES = "Set pip's `cert` (PIP_CERT) to a bundle that holds the server's authority."


class Patience(NamedTuple):
    attempts: int = 4
    first_pause: float = 0.25  # seconds; it doubles with each attempt
    longest_pause: float = 30.0  # the most that a server's Retry-After can ask
    connect: float = 10.0
    silence: float = 30.0  # between two bytes
    least_rate: float = 1024.0  # bytes a second, on average, once `silence` seconds have passed


class Page(NamedTuple):
    body: bytes
    url: str  # after redirects
    content_type: str


class _PassingError(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, reason: str, retry_after: float = 0.0) -> None:
        self.reason = reason
        self.retry_after = retry_after


class Http:
    def __init__(self, *, offline: bool = False) -> None:
        self.patience = Patience()
        self._offline = offline
        self._logins: dict[addresses.Origin, tuple[str, str]] = {}
        self._pip = pip_settings()
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "wheel-replay"
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=32))

    def log_in(self, url: str) -> None:
        """Sends the credentials in `url`, if it has any, with every request to its scheme, host and port."""
        if login := addresses.credentials(url):
            self._logins[addresses.origin(url)] = login

    def get(self, url: str, headers: Mapping[str, str] | None = None, *, limit: int = MAX_PAGE) -> bytes:
        return self.page(url, headers, limit=limit).body

    def page(self, url: str, headers: Mapping[str, str] | None = None, *, limit: int = MAX_PAGE) -> Page:
        if url.startswith("file:"):
            return Page(b"".join(_local_chunks(url)), url, "text/html")
        attempt = 0
        while True:
            try:
                with self._open(url, headers or {}) as response:
                    body = b"".join(self._chunks(response, url, limit, decode=True))
                    return Page(body, response.url, response.headers.get("Content-Type", ""))
            except _PassingError as fault:
                self._pause(url, fault, attempt := attempt + 1)

    def stream(self, url: str, *, limit: int = MAX_FILE) -> Iterator[bytes]:
        """A file's bytes exactly as stored. If the download is cut, it goes on from a new request."""
        if url.startswith("file:"):
            yield from _local_chunks(url)
            return
        given = attempt = 0
        while True:
            try:
                # Some servers label a .tar.gz as gzip-encoded; to decode it would change its hash.
                with self._open(url, {"Accept-Encoding": "identity"}) as response:
                    position = 0
                    for chunk in self._chunks(response, url, limit, decode=False):
                        position += len(chunk)
                        if position > given:
                            yield chunk[given - position :]
                            given = position
                    return
            except _PassingError as fault:
                self._pause(url, fault, attempt := attempt + 1)

    def _pause(self, url: str, fault: _PassingError, attempt: int) -> None:
        patience = self.patience
        if attempt >= patience.attempts:
            message = f"Could not fetch {shown(url)} in {attempt} attempts: {fault.reason}"
            raise UnavailableError(message, "Check the network and the proxy settings, or try later.") from None
        time.sleep(min(patience.longest_pause, max(fault.retry_after, patience.first_pause * 2 ** (attempt - 1))))

    @contextmanager
    def _open(self, url: str, headers: Mapping[str, str]) -> Iterator[requests.Response]:
        if self._offline:
            raise UnavailableError(
                f"{shown(url)} is not in the cache, and we are offline", "Run once without --offline."
            )
        proxy = self._pip.get("proxy")
        # The libraries' messages quote URLs whole, so none of them is passed on.
        try:
            with self._session.get(
                addresses.without_credentials(url),
                headers=headers,
                auth=addresses.credentials(url) or self._logins.get(addresses.origin(url)),
                proxies={"http": proxy, "https": proxy} if proxy else None,
                verify=_expanded(self._pip.get("cert")) or _bundle_in_environment() or True,
                cert=_expanded(self._pip.get("client-cert")),
                timeout=(self.patience.connect, self.patience.silence),
                stream=True,
            ) as response:
                _check_status(response, url)
                yield response
        except requests.exceptions.SSLError:
            raise UnavailableError(f"No trusted TLS connection for {shown(url)}", _CERTIFICATES) from None
        except requests.Timeout, urllib3.exceptions.ReadTimeoutError:
            raise _PassingError("the server did not answer in time") from None
        except requests.exceptions.ProxyError:
            raise _PassingError("the proxy refused") from None
        except requests.ConnectionError:
            raise _PassingError("no connection") from None
        except urllib3.exceptions.ProtocolError, urllib3.exceptions.DecodeError, urllib3.exceptions.SSLError:
            raise _PassingError("the download was cut short") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise UnavailableError(f"Could not fetch {shown(url)}: {type(error).__name__}") from None
        except OSError:
            raise UnavailableError("A certificate file in your settings cannot be read", _CERTIFICATES) from None

    def _chunks(self, response: requests.Response, url: str, limit: int, *, decode: bool) -> Iterator[bytes]:
        start, size = time.monotonic(), 0
        promised = response.raw.length_remaining or 0
        while chunk := response.raw.read1(_CHUNK, decode_content=decode):
            size += len(chunk)
            if max(size, promised) > limit:
                raise UnavailableError(f"{shown(url)} is larger than the limit of {limit / MIB:g} MiB")
            if time.monotonic() - start > self.patience.silence + size / self.patience.least_rate:
                raise _PassingError("the server is too slow")
            yield chunk


def _check_status(response: requests.Response, url: str) -> None:
    status = response.status_code
    if status == HTTPStatus.OK:
        return
    if status in _PASSING:
        raise _PassingError(f"the server answered {status}", _retry_after(response))
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise NotFoundError(f"{shown(url)} is not there ({status})")
    refused = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
    remedy = "Check the credentials in the address or in ~/.netrc." if refused else None
    raise UnavailableError(f"Could not fetch {shown(url)}: the server answered {status}", remedy)


def _retry_after(response: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0.0


def _bundle_in_environment() -> str | None:
    names = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
    return next(filter(None, map(os.environ.get, names)), None)


def _expanded(path: str | None) -> str | None:
    return str(Path(path).expanduser()) if path else None


def _local_chunks(url: str) -> Iterator[bytes]:
    """As in pip, a folder stands for its index.html."""
    path = Path(url2pathname(addresses.split(url).path))
    try:
        yield from file_chunks(path / "index.html" if path.is_dir() else path)
    except FileNotFoundError:
        raise NotFoundError(f"{path} is not there") from None
    except OSError as error:
        raise UnavailableError(f"{path} cannot be read: {error.strerror}") from None
