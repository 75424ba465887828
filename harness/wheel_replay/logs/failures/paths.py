"""Takes out of a path what differs from one run to the next."""

from wheel_replay.logs.failures.signature import compiled
from wheel_replay.logs.names import canonical

_START = r"(?<![^\s'\"`(=\[])(?:[a-z]:)?/(?:[^\s'\"/]+/){0,20}?"
_SOURCE_TREE = (
    rf"{_START}(?:pip-req-build-[^/\s]+|pip-\w+-build"
    r"|pip[-_](?!build-env)(?:wheel|install|build|download)[^/\s]*/[^/\s'\"]+|easy_install-[^/\s]+/[^/\s'\"]+"
    r"|build-via-sdist-[^/\s]+/[^/\s'\"]+)(?:/|(?=[\s'\"]|$))"
)
_RANDOM_NAME = r"(?<![a-z])(\.?tmp-?|\.mesonpy-|pip-(?:[a-z]+-){1,3}|build-env-)[a-z0-9_]{6,8}(?![\w-])"
_INSTALLED = r"^.*/(?:site-packages|dist-packages|registry/src/[^/]+)/"
_BUILD_FOLDER = r"^(?:\.{1,2}/|\.mesonpy-X/|build/(?:temp|lib|src|bdist)\.[^/]+/)+"


def without_temporary_paths(text: str) -> str:
    text = compiled(_SOURCE_TREE).sub("./", text)
    text = compiled(_RANDOM_NAME).sub(r"\1X", text)
    return compiled(r"0x[0-9a-f]{6,}").sub("0xX", text)


def in_source_tree(path: str, package: str) -> str:
    """The path from the top of the source tree. One outside it stays absolute."""
    path = compiled(r"[\\/]+").sub("/", path)
    path = without_temporary_paths(path.replace(" ", "\0")).replace("\0", " ")
    path = compiled(_INSTALLED).sub("", path)
    if path.startswith("/") or path[1:3] == ":/":
        path = _below_project_folder(path, package)
    return compiled(_BUILD_FOLDER).sub("", path) or "."


def _below_project_folder(path: str, package: str) -> str:
    """For a tree that pip did not unpack: the innermost folder called NAME-VERSION."""
    parts = path.split("/")
    prefix = canonical(package) + "-"
    for index in reversed(range(len(parts) - 1)):
        folder = canonical(parts[index])
        if folder.startswith(prefix) and folder[len(prefix) :][:1].isdigit():
            return "/".join(parts[index + 1 :])
    return path
