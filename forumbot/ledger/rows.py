"""Stores a flat dataclass as a row that has one column per field."""

from dataclasses import fields
from typing import TYPE_CHECKING, Generic, TypeVar

from sqlite_utils import Database

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T", bound="DataclassInstance")


class Rows(Generic[T]):
    def __init__(self, db: Database, table: str, shape: type[T]) -> None:
        self._db, self._table, self._shape = db, table, shape
        self._names = [field.name for field in fields(shape)]
        self._flags = [field.type is bool for field in fields(shape)]

    def where(self, condition: str, *values: object) -> list[T]:
        rows = self._db.execute(f"SELECT {', '.join(self._names)} FROM {self._table} WHERE {condition}", values)
        return [
            self._shape(*(bool(value) if is_flag else value for value, is_flag in zip(row, self._flags, strict=True)))
            for row in rows
        ]

    def first(self, condition: str, *values: object) -> T | None:
        return next(iter(self.where(condition, *values)), None)

    def save(self, record: T) -> None:
        columns, slots = ", ".join(self._names), ", ".join("?" * len(self._names))
        values = [getattr(record, name) for name in self._names]
        self._db.execute(f"INSERT OR REPLACE INTO {self._table} ({columns}) VALUES ({slots})", values)
