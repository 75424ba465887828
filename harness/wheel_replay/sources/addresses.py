"""Taking URLs apart, so that their secrets go only where they belong."""

from urllib.parse import SplitResult, unquote, urlsplit

from wheel_replay.errors import InputError

type Origin = tuple[str, str, int | None]
_PORTS = {"http": 80, "https": 443}


def split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018 (raises if it is no number)
    except ValueError:
        raise InputError("An address is not a valid URL", "Percent-encode any / # ? [ ] in a password.") from None
    return parts


def is_valid(url: str) -> bool:
    try:
        return "\\" not in split(url).netloc  # parsers disagree on where such a host ends
    except InputError:
        return False


def origin(url: str) -> Origin:
    parts = split(url)
    return parts.scheme, parts.hostname or "", parts.port or _PORTS.get(parts.scheme)


def credentials(url: str) -> tuple[str, str] | None:
    parts = split(url)
    return None if parts.username is None else (unquote(parts.username), unquote(parts.password or ""))


def without_credentials(url: str) -> str:
    parts = split(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def shown(url: str) -> str:
    """The host and the last name only: private indexes also put tokens in the path and the query."""
    parts = split(without_credentials(url))
    *folders, name = parts.path.strip("/").split("/")
    return f"{parts.netloc}/{'.../' if folders else ''}{name}"


def same_site(url: str, site: str) -> bool:
    """Whether `url` is on the server at `site`, or beside it as archive1.example.org is beside www.example.org."""
    if not is_valid(url):
        return False
    (scheme, host, port), (site_scheme, site_host, site_port) = origin(url), origin(site)
    beside = site_host.startswith("www.") and host.endswith(site_host.removeprefix("www"))
    return (scheme, port) == (site_scheme, site_port) and (host == site_host or beside)
