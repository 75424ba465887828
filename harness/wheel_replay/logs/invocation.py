"""Command lines in a log: the user's, and those with which pip starts a nested pip."""

import re
from collections.abc import Iterator

_INVOCATION = re.compile(
    r"(?:^|[\s/\\])(?:pip[\d.]*(?:\.exe)?(?: +-[\w-]+)* +(?P<command>install|wheel|download)|-m +build)(?: |$)"
)
_LONGEST = 20_000


def _unquoted(text: str) -> str:
    """Programs that call pip show the command as a Python list."""
    return text[:_LONGEST].replace("', '", " ").replace("'", "").replace('"', "")


def is_invocation(text: str) -> bool:
    return ("pip" in text or "-m build" in text) and _INVOCATION.search(_unquoted(text)) is not None


def pip_command(text: str) -> str | None:
    match = _INVOCATION.search(_unquoted(text))
    return match["command"] if match else None


def interpreter(text: str) -> str | None:
    """The full path of the Python or pip that was called."""
    match = re.search(r"(?<!\S)/\S*/(?:python|pip)[\d.]*(?= )", _unquoted(text))
    return match[0] if match else None


def option_values(text: str, *options: str) -> Iterator[str]:
    words = _unquoted(text).split()
    for word, following in zip(words, [*words[1:], ""], strict=True):
        option, equals, value = word.partition("=")
        if option in options:
            yield value if equals else following
