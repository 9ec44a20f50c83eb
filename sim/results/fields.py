"""Typed attributes whose values lie in three dictionaries, which is how a result is stored and printed."""

import math
from dataclasses import MISSING, dataclass
from typing import Any, Self, dataclass_transform

import numpy as np
import pandas as pd


def plain(value: object) -> Any:
    """The value in JSON's own types. What could not be measured becomes null."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        return plain(value.item())
    if isinstance(value, pd.DataFrame):
        return plain(value.to_dict("records"))
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass
class _Field:
    """One with a default may be absent, as in an older run. A table that is given as None is left out."""

    store: str
    default: object
    key: str  # where it is not the attribute's name

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = self.key or name

    def __get__(self, result: "Fields | None", owner: type) -> object:
        if result is None:
            return self
        values = getattr(result, self.store)
        return values[self.key] if self.default is MISSING else values.get(self.key, self.default)

    def __set__(self, result: "Fields", value: object) -> None:
        if self.store != "tables":
            getattr(result, self.store)[self.key] = plain(value)
        elif value is not None:
            result.tables[self.key] = value


def fact(*, default: object = MISSING, key: str = "") -> Any:
    return _Field("facts", default, key)


def table(*, default: object = MISSING, key: str = "") -> Any:
    return _Field("tables", default, key)


def drawn(*, default: object = MISSING, key: str = "") -> Any:
    """What only charts need."""
    return _Field("drawing", default, key)


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(fact, table, drawn))
class Fields:
    def __init__(self, **values: object) -> None:
        self.facts: dict[str, Any] = {}
        self.tables: dict[str, pd.DataFrame] = {}
        self.drawing: dict[str, Any] = {}
        self.styles: list[Self] = []  # one result for each style
        self.by_players: list[Self] = []  # of a search for several numbers of players
        for name, value in values.items():
            setattr(self, name, value)

    def copy(self) -> Self:
        """One whose fields can be set without changing these."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), facts=dict(self.facts), tables=dict(self.tables), drawing=dict(self.drawing))
        return twin
