"""Masks passwords and tokens in URLs."""

import re

MASK = "****"

# The user name goes too: many indexes take the token there. The first branch allows a raw "/" in a password.
_CREDENTIALS = r"://(?:[^\s/:@]*+:(?!\d+/)[^\s@:]*+@(?:[^\s/@]*+@){0,8}|[^\s/]+@)"
_QUERY_VALUE = (
    r"(?i)([?&][\w.-]{0,40}?(?:token|key|sig|secret|pass|pwd|auth|credential|jwt|code)[\w.-]{0,40}=)[^\s&#'\")]+"
)
# Hosted indexes take the token after "/t/", or as the first part of the path, where only its random look gives it away.
_PATH_TOKEN = r"(://[^\s/]{1,256}+/(?:t/(?=[\w-]{18})|(?=[\w-]{16})))([\w-]++)(?=/)"


def redact(text: str) -> str:
    if "://" in text:
        if "@" in text:
            text = re.sub(_CREDENTIALS, f"://{MASK}@", text)
        text = re.sub(_PATH_TOKEN, _masked_if_token, text)
    if "?" in text and "=" in text:
        text = re.sub(_QUERY_VALUE, rf"\1{MASK}", text)
    return text


def _masked_if_token(found: re.Match[str]) -> str:
    before, part = found.groups()
    capitals = sum(map(str.isupper, part))
    looks_random = not part.isupper() and capitals >= (1 if any(map(str.isdigit, part)) else 4)
    return before + MASK if before.endswith("/t/") or looks_random else found[0]
