"""A copy of an engine with the constants of one match written in, and its strategy too if all play the same.

It plays the same games, a little faster. A helper process compiles it while the general engine plays.
"""

import ctypes
import hashlib
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from sim.common.helper_process import HelperProcess
from sim.jit.compiler import Compiled
from sim.jit.records import Layout, address_of, label_of


def _constants_in(record: Any) -> Iterator[tuple[str, bool, bytes]]:
    """The label of each, whether it is a link, and its content. Arrays are not searched."""
    for field in record.layout.fields:
        if field.shape or field.held == "buffer":
            continue
        label, value = label_of(record.layout, field.name), getattr(record, field.name)
        if field.constant and isinstance(field.item, Layout):
            yield label, True, bytes(value)
        elif field.constant:
            yield label, False, ctypes.string_at(address_of(record) + field.offset, np.dtype(str(field.item)).itemsize)
        elif isinstance(field.item, Layout):
            yield from _constants_in(value)


class Specialised:
    def __init__(self, engine: Compiled, records: Iterable[Any], strategy: Compiled | None, called: str) -> None:
        """`records` are all that hold the engine's constants. It calls `strategy` for any address read as `called`."""
        found = defaultdict[tuple[str, bool], set[bytes]](set)
        for record in records:
            for label, is_link, content in _constants_in(record):
                found[label, is_link].add(content)
        # A read says only which field it is of, so records of one kind must agree.
        agreed = sorted(
            (label, is_link, min(contents)) for (label, is_link), contents in found.items() if len(contents) == 1
        )
        self._values = {label: content for label, is_link, content in agreed if not is_link}
        self._records = {label: content for label, is_link, content in agreed if is_link}
        self._engine, self._strategy, self._called = engine, strategy, called
        self._key = hashlib.sha256(repr((engine.key, strategy and strategy.key, agreed)).encode()).hexdigest()[:32]
        self._helper: HelperProcess | None = None
        self.address = 0  # until it is ready
        self._load(None)

    def _load(self, made: bytes | None) -> None:
        from sim.jit.backend import cache, machine_code, specialising

        if made:
            cache.write(self._key, made)
        if code := made or cache.read(self._key):
            self.address = machine_code.address_in(self._key, specialising.ENTRY, code)

    def _started(self) -> HelperProcess:
        from sim.jit.backend import cache, specialising

        def code_of(each: Compiled, is_strategy: bool) -> specialising.Code:
            return specialising.Code(cache.bitcode_of(each.owner), cache.symbol_of(each.owner, is_strategy))

        engine, strategy = code_of(self._engine, False), code_of(self._strategy, True) if self._strategy else None
        request = specialising.Request(
            engine, strategy, self._called, self._values, self._records, cache.processor()[1:]
        )
        (helper := HelperProcess(specialising.object_code)).give(pickle.dumps(request))
        return helper

    def begin(self) -> None:
        if not (self.address or self._helper):
            self._helper = self._started()

    def collect(self, wait: bool = False) -> None:
        """Take up the code, if it has come."""
        if self._helper and not self.address and (wait or not self._helper.is_running):
            self._load(self._helper.answer())
