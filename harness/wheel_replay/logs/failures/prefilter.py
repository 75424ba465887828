"""Tells from a pattern's plain words that it cannot match, which spares compiling and running it."""

import re
from collections.abc import Iterator
from functools import cache

# Alternatives, each of which needs all of its words and groups.
type _Needs = list[list[str | _Needs]]

_TOKEN = re.compile(
    r"((?:(?:[^\\.^$|()\[?*+{]|\\\W)(?![?*{]))+)"  # plain characters, none of them optional
    r"|(\((?:\?(?:<?[=!]|[-a-z]*:))?|\)(?:[?*]|\{[\d,]*\})?|\||\[\^?\]?(?:\\.|[^\]])*\]|\{[\d,]*\}|\\?.)"
)
_ESCAPE = re.compile(r"\\(.)")


def folded(text: str) -> str:
    """As patterns see it: without case, and with a space for a line break."""
    return text.casefold().replace("\n", " ")


def may_match(pattern: str, folded_text: str) -> bool:
    return _is_met(_needs(pattern), folded_text)


def _is_met(needs: _Needs, text: str) -> bool:
    for alternative in needs:
        for need in alternative:
            if not (need in text if isinstance(need, str) else _is_met(need, text)):
                break
        else:
            return True
    return False


@cache
def _needs(pattern: str) -> _Needs:
    return _read_group(iter(_TOKEN.findall(pattern)))[0]


def _read_group(tokens: Iterator[tuple[str, str]]) -> tuple[_Needs, bool]:
    """What a group needs, and whether it must take part."""
    needs: _Needs = [[]]
    for words, sign in tokens:
        if len(words) > 1:
            needs[-1].append(folded(_ESCAPE.sub(r"\1", words) if "\\" in words else words))
        elif sign == "|":
            needs.append([])
        elif sign.startswith("("):
            inner, takes_part = _read_group(tokens)
            if takes_part and not sign.endswith("!"):
                needs[-1].append(inner)
        elif sign.startswith(")"):
            return needs, sign == ")"
    return needs, True
