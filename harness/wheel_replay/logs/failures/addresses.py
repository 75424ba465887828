"""Finds what a build, or pip, was trying to reach."""

from wheel_replay.logs.failures.signature import compiled
from wheel_replay.logs.failures.step import Step

_URL = r"\b(?:https?|ftp|git|ssh)://[^\s'\"`<>)\]]*[^\s'\"`<>)\].,:;]"
_FETCHING = r"download|fetch|clon|retriev|url|access|submodule|wget|\bget\b|^--\d{4}-|^'?\w+://\S+$"
_MANUAL = r"://(?:docs?|peps|packaging|developer)\.|readthedocs|/issues/\d|\.html(?:#|$)"
_URL_REACH = 80


def host_on(line: str) -> str | None:
    host = compiled(r"host='([\w.-]+)'|://(?:[^/\s@]*@)?([\w.-]+)").search(line)
    return (host[1] or host[2]) if host else None


def url_near(step: Step, index: int) -> str | None:
    """The address on that line, or else on the nearest line that speaks of fetching."""
    nearby = range(max(0, index - _URL_REACH), min(len(step.lines), index + _URL_REACH))
    for other in sorted(nearby, key=lambda other: abs(other - index)):
        line = step.lines[other]
        if pool := compiled(r"(HTTPS?)ConnectionPool\(host='([\w.-]+)', port=(\d+)<any>with url: (\S+)").search(line):
            port = "" if pool[3] in ("80", "443") else f":{pool[3]}"
            return f"{pool[1].lower()}://{pool[2]}{port}{pool[4]}"
        url = compiled(_URL).search(line)
        if url and (other == index or (compiled(_FETCHING).search(line) and not compiled(_MANUAL).search(url[0]))):
            return url[0]
    return None
