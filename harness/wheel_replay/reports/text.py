"""A stranger's text, made harmless to show."""

from wheel_replay.logs.secrets import redact


def printable(text: str, limit: int = 2000) -> str:
    """One line of at most about `limit` characters, without secrets.

    Control characters, escapes, bidi marks and whatever else has no glyph are spelled out, as in `\\x1b`.
    """
    text = redact(text)  # first, since a URL that is cut short no longer shows where its password ends
    shown = text[:limit].replace("\t", "    ")
    if not shown.isprintable():
        shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in shown)
    return shown if len(text) <= limit else f"{shown}..."
