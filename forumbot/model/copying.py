"""Copies a stored value. Every input copies its fight, and `deepcopy` would take longer than all the rest."""

from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


def copied(value: T) -> T:
    """Frozen records and tuples are shared, since nothing changes them."""
    shape: Any = type(value)
    if isinstance(value, dict):
        return shape({key: copied(item) for key, item in value.items()})  # type: ignore[no-any-return]
    if isinstance(value, list):
        return shape(map(copied, value))  # type: ignore[no-any-return]
    names = _changeable_fields(shape)
    return shape(*(copied(getattr(value, name)) for name in names)) if names else value


@cache
def _changeable_fields(shape: Any) -> tuple[str, ...]:
    is_frozen = not hasattr(shape, "__dataclass_params__") or shape.__dataclass_params__.frozen
    return () if is_frozen else tuple(field.name for field in fields(shape))
