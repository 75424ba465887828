"""The project pages of the index that a build sees (PEP 503)."""

from collections.abc import Callable, Iterable
from html import escape

from wheel_replay.sources.index import IndexFile


def render_page(
    project: str, files: Iterable[IndexFile], href: Callable[[IndexFile], str], *, mark_yanked: bool = False
) -> bytes:
    """`href` gives a file's URL, without a fragment.

    No index says when a file was yanked, and one that was the newest on a log's date had most likely not been yanked
    yet. So yanks are left out, unless the page is for a build of today (`mark_yanked`).
    """
    title = f"Links for {escape(project)}"
    links = "".join(_link(file, href(file), mark_yanked) for file in files)
    head = f'<head><meta charset="utf-8"><title>{title}</title></head>'
    return f"<!DOCTYPE html>\n<html>\n{head}\n<body>\n<h1>{title}</h1>\n{links}</body>\n</html>\n".encode()


def _link(file: IndexFile, url: str, mark_yanked: bool) -> str:
    fragment = f"#sha256={file.artifact.sha256}" if file.artifact.sha256 else ""
    attributes = f'href="{escape(url + fragment)}"'
    if file.requires_python:
        attributes += f' data-requires-python="{escape(file.requires_python)}"'
    if file.yanked and mark_yanked:
        attributes += ' data-yanked=""'
    return f"<a {attributes}>{escape(file.artifact.path)}</a><br>\n"
