"""The addresses at which a distribution's files may be asked for."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import cached_property
from posixpath import basename
from urllib.parse import quote, urlsplit

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import NotFoundError, UnavailableError
from wheel_replay.sources.debian.recipes import Recipe, load_recipes
lazy from wheel_replay.sources import Sources
lazy from wheel_replay.sources.debian import apt_settings

MIRROR = "mirror"


def today() -> date:
    return datetime.now(UTC).date()


class Archives:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def address(self, source: str) -> str | None:
        """None if there is no such source that we may ask."""
        if source != MIRROR:
            return self._sources.known(source)
        if chosen := self._sources.settings.debian_mirror:
            return chosen.rstrip("/")
        return self._apts_mirror

    def is_users_choice(self, source: str) -> bool:
        settings = self._sources.settings
        return bool(settings.debian_mirror if source == MIRROR else settings.known_sources.get(source))

    def top(self, recipe: Recipe, source: str, day: date | None = None) -> str | None:
        """The folder that holds dists/ and pool/. The dated archive answers any time with its last state before it."""
        address = self.address(source)
        if address is None or source != recipe.dated_source:
            return address
        return f"{address}/{day or today():%Y%m%d}T000000Z"

    def urls(self, deb: Artifact) -> Iterator[str]:
        """Where to try for a package, in turn. The dated archive is searched only once all else has failed."""
        recipe = next((recipe for recipe in load_recipes().values() if recipe.distribution == deb.source), None)
        if recipe is None:
            raise UnavailableError(f"{deb.name} is from {deb.source!r}, which is no distribution that we know")
        for source in recipe.sources:
            if top := self.top(recipe, source):
                yield f"{top}/{quote(deb.path, safe='/+~')}"
        if recipe.dated_source and (address := self.address(recipe.dated_source)):
            yield from self._dated_urls(address, deb)

    def _dated_urls(self, address: str, deb: Artifact) -> Iterator[str]:
        """The dated archive's interface lists each version's files by its own hash, and serves them under that."""
        site = re.sub(r"/archive/[^/]+$", "", address)
        listing = f"{site}/mr/binary/{quote(deb.name, safe='')}/{quote(deb.version, safe='')}/binfiles"
        arch = basename(deb.path).removesuffix(".deb").rpartition("_")[2]
        try:
            files = json.loads(self._sources.http.get(listing))["result"]
            yield from [f"{site}/file/{quote(file['hash'], safe='')}" for file in files if file["architecture"] == arch]
        except NotFoundError:
            return
        except ValueError, KeyError, TypeError:
            raise UnavailableError(f"The dated archive's answer on {deb.name} cannot be read") from None

    @cached_property
    def _apts_mirror(self) -> str | None:
        address = apt_settings.mirror([recipe.suite for recipe in load_recipes().values()])
        if address and (proxy := apt_settings.proxy(address)) is not None:
            url = urlsplit(address)
            # requests prefers a proxy for one host to those for a whole scheme, such as pip's.
            self._sources.http._session.proxies[f"{url.scheme}://{url.hostname}"] = proxy
        return address
