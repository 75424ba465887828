"""Masks passwords and tokens in URLs."""

import re

MASK = "****"

# The user name goes too: many indexes take the token there. The first branch allows a raw "/" in a password.
_CREDENTIALS = r"://(?:[^\s/:@]*+:(?!\d+/)[^\s@:]*+@(?:[^\s/@]*+@){0,8}|[^\s/]+@)"
_QUERY_VALUE = (
    r"(?i)([?&][\w.-]{0,40}?(?:token|key|sig|secret|pass|pwd|auth|credential|jwt|code)[\w.-]{0,40}=)[^\s&#'\")]+"
)
# Services that take the token as a part of the path.
_PATH_TOKEN = (
    r"(://(?:hosted\.example/(?!public/|basic/)|(?:pypi|repo)\.index\.example/(?=[\w-]{18,}/)|[^\s/]{1,256}/t/(?=[\w-]{18,}/)))"
    r"[\w-]+"
)


def redact(text: str) -> str:
    if "://" in text:
        if "@" in text:
            text = re.sub(_CREDENTIALS, f"://{MASK}@", text)
        if "/t/" in text or ".example/" in text:
            text = re.sub(_PATH_TOKEN, rf"\1{MASK}", text)
    if "?" in text and "=" in text:
        text = re.sub(_QUERY_VALUE, rf"\1{MASK}", text)
    return text
