"""Our typed values to JSON data and back, led by their annotations."""

import dataclasses
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from wheel_replay.logs.secrets import redact

_JSON_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false", list: "a list"}


class ShapeError(ValueError):
    """The data at a key is not what the annotation asks for."""


def plain(value: Any) -> Any:
    """JSON data without secrets. A dataclass field with `repr=False` is bulk for our own use, and is left out."""
    if isinstance(value, str):
        return redact(value)
    if value is None or isinstance(value, int | float):
        return value
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value) if field.repr}
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, PurePath):
        return str(value)
    return [plain(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)]


def typed(shape: Any, data: Any, key: str) -> Any:
    """The value of type `shape` that `data` stands for. Unknown keys are passed over; absent ones take defaults."""
    if shape in _JSON_NAMES:
        return _checked(shape, data, key)
    origin, arguments = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        return None if data is None and NoneType in arguments else typed(arguments[0], data, key)
    if origin is Literal:
        if data not in arguments:
            raise ShapeError(f"{key} must be one of {', '.join(arguments)}")
        return data
    if origin is tuple:
        return _typed_tuple(arguments, _checked(list, data, key), key)
    members = _checked(dict, data, key)
    if origin is Mapping:
        return {name: typed(arguments[1], item, f"{key}.{name}") for name, item in members.items()}
    return _typed_record(shape, members, key)


def _checked(kind: type, data: Any, key: str) -> Any:
    if type(data) is kind or (kind is float and type(data) is int):
        if kind is float and not abs(cast(float, data)) < 1e15:  # Python's JSON reader lets NaN and Infinity in
            raise ShapeError(f"{key} is out of range")
        return data
    raise ShapeError(f"{key} must be {_JSON_NAMES.get(kind, 'an object')}")


def _typed_tuple(shapes: tuple[Any, ...], items: list[Any], key: str) -> tuple[Any, ...]:
    if shapes[-1] is ...:
        shapes = shapes[:1] * len(items)
    if len(shapes) != len(items):
        raise ShapeError(f"{key} must have {len(shapes)} items")
    return tuple(typed(shapes[index], item, f"{key}[{index}]") for index, item in enumerate(items))


def _typed_record(shape: Any, members: dict[str, Any], key: str) -> Any:
    hints, required = _fields(shape)
    prefix = f"{key}." if key else ""
    for name in required:
        if name not in members:
            raise ShapeError(f"{prefix}{name} is missing")
    return shape(**{name: typed(hint, members[name], prefix + name) for name, hint in hints.items() if name in members})


@cache
def _fields(shape: Any) -> tuple[dict[str, Any], list[str]]:
    """The stored fields' annotations, and the names of those that have no default."""
    hints = get_type_hints(shape)
    if not dataclasses.is_dataclass(shape):
        return hints, [name for name in hints if name not in shape._field_defaults]
    stored = [field for field in dataclasses.fields(shape) if field.repr]
    required = [field.name for field in stored if field.default is field.default_factory is dataclasses.MISSING]
    return {field.name: hints[field.name] for field in stored}, required
