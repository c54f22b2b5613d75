"""Stores dataclasses as JSON."""

import zlib
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


class Codec(Generic[T]):
    """Defaults are written out, so that changing one in a later release does not change what was stored."""

    def __init__(self, shape: Any, *, omits_defaults: bool = False) -> None:
        self._shape, self._omits_defaults = shape, omits_defaults

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._shape)

    def to_json(self, value: T) -> str:
        return self._adapter.dump_json(value, exclude_defaults=self._omits_defaults).decode()

    def from_json(self, text: str | bytes) -> T:
        return self._adapter.validate_json(text)

    def from_row(self, row: dict[str, Any]) -> T:
        """A row that has one column for each field."""
        return self._adapter.validate_python(row)

    def pack(self, value: T) -> bytes:
        return zlib.compress(self.to_json(value).encode(), 3)

    def unpack(self, packed: bytes) -> T:
        return self.from_json(zlib.decompress(packed))
