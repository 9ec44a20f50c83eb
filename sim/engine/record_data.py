"""Any record as plain data."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sim.engine.words import name_in_words
from sim.jit.records import Layout


class Numbers(NamedTuple):
    """A field of a record."""

    numbers: np.ndarray  # flat, and in the record's own memory
    counted_by: str  # the path of the field that says where it ends, if there is one
    room: int  # the most that this count can be


def _fields(memory: Any, layout: Layout, at: int, prefix: str) -> Iterator[tuple[str, Numbers]]:
    for each in layout.fields:
        if each.temporary or each.held != "inline":
            continue
        path, start = prefix + each.name, at + each.offset
        count = (prefix + each.counted_by, each.shape[0]) if each.counted_by else ("", 0)
        if isinstance(each.item, Layout):
            yield path, Numbers(np.empty(0), *count)
            for number, index in enumerate(np.ndindex(each.shape)):
                inner = ".".join([path, *map(str, index), ""])
                yield from _fields(memory, each.item, start + number * each.item.size, inner)
        else:
            yield path, Numbers(np.ndarray(each.shape, each.item, memory, start).reshape(-1), *count)


def copy_of(record: Any) -> bytearray:
    return bytearray(record)


def fields_of(record: Any, memory: bytearray | None = None) -> dict[str, Numbers]:
    """All that belong to a position, by paths such as "seen.me". `memory` may be a copy of the record's."""
    return dict(_fields(memory or record, record.layout, 0, ""))


def as_data(value: object) -> object:
    """A record as a dict and an array as a list, without what is temporary, shared or past an array's count."""
    if isinstance(value, ctypes.Array | list):
        return [as_data(item) for item in value]
    if not hasattr(value, "layout"):
        return value
    data = {}
    for each in value.layout.fields:
        if each.held == "inline" and not each.temporary:
            held = getattr(value, each.name)
            data[each.name] = as_data(held[: getattr(value, each.counted_by)] if each.counted_by else held)
    return data


def data_in_words(data: object) -> str:
    """As in "rolled 3, 0; my die 4"."""
    if isinstance(data, dict):
        return "; ".join(f"{name_in_words(key)} {data_in_words(value)}" for key, value in data.items())
    if isinstance(data, list):
        items = (f"({data_in_words(item)})" if isinstance(item, list | dict) else str(item) for item in data)
        return ", ".join(items) or "none"
    return str(data)
