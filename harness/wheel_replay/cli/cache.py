import click

from wheel_replay.cli.common import json_option
from wheel_replay.cli.output import print_json
from wheel_replay.configuration import load_settings
from wheel_replay.engines.base import USED_DOCKER
from wheel_replay.errors import EngineError
from wheel_replay.reports.documents import SCHEMA
from wheel_replay.settings import MIB
from wheel_replay.sources import upkeep
from wheel_replay.sources.cache import Cache
lazy from wheel_replay.engines.docker import remove_forgotten_images


@click.command("cache")
@click.argument("action", type=click.Choice(["size", "prune", "clear"]), default="size")
@click.option("--older-than", type=click.IntRange(min=0), metavar="DAYS", help="For prune. [default: 30]")
@json_option
def command(action: str, older_than: int | None, as_json: bool) -> None:
    """Show the cache's size, prune what has not been used lately, or clear it.

    Only what wheel-replay stored is deleted, its Docker images included. WHEEL_REPLAY_CACHE names the folder.
    """
    if older_than is not None and action != "prune":
        raise click.UsageError("--older-than goes with prune.")
    cache, freed = Cache(load_settings().cache), 0
    has_images = action != "size" and cache.recall(USED_DOCKER)
    if action == "prune":
        freed = upkeep.prune(cache, 30 if older_than is None else older_than)
    elif action == "clear":
        freed = upkeep.clear(cache)
    if has_images:
        _remove_images(cache)
    areas = upkeep.usage(cache)
    total = sum(areas.values())
    if as_json:
        print_json({"schema": SCHEMA, "folder": str(cache.folder), "size": total, "areas": areas, "freed": freed})
        return
    click.echo(cache.folder)
    for name, size in (areas | {"total": total} | ({} if action == "size" else {"freed": freed})).items():
        click.echo(f"  {name:<10}{size / MIB:>10,.1f} MiB")


def _remove_images(cache: Cache) -> None:
    try:
        click.echo(f"Removed {remove_forgotten_images(cache)} Docker images.", err=True)
    except EngineError as error:
        cache.note(USED_DOCKER, True)
        click.echo(f"The Docker images stay until the next prune or clear, since {error.message}.", err=True)
