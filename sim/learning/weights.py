"""What a player has learned. It is only numbers, so its file runs no code."""

import hashlib
import io
import json
import math
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sim.common.errors import InputError
from sim.engine.schema import Rules
from sim.games.registry import is_own
from sim.jit.records import fill
from sim.jit.vectors import WIDTH
from sim.learning.network import OUTPUTS, UNKNOWN, Network
from sim.rules.loading import rules_from_dict

# The versions of their layout. Old weights must keep playing as they did, so a change needs a new one.
FIRST_FEATURES, FEATURES = 2, 3
OWN_FEATURES, OWN_ROWS = 100, (1 << 15) + 1  # of a designer's game
PLAYERS_FOLDER = "players"  # in a run's, for the weights that it used, each named by its fingerprint
_LARGEST = 200_000_000  # bytes


def aligned(shape: tuple[int, ...], kind: type = np.float32) -> np.ndarray:
    """Zeros whose rows do not straddle lines of the cache."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    spare = np.zeros(size + 64, np.uint8)
    return spare[-spare.ctypes.data % 64 :][:size].view(kind).reshape(shape)


def aligned_record(cls: Any) -> Any:
    return cls.from_buffer(aligned((cls.layout.size,), np.uint8))


def _names(rules: Rules) -> dict[str, list[str]]:
    cells = [*rules.counters, *rules.brought("symbols").values()]
    return {"card": list(rules.cards), "rule": list(rules.in_force), "name": cells}


@dataclass(frozen=True, eq=False)
class Weights:
    rules: Rules  # that they were learned under
    numbers: np.ndarray  # [critic or actor, row, unit], aligned, as whole numbers; see sim/jit/vectors.py
    features: int = FIRST_FEATURES
    report: dict[str, Any] = field(default_factory=dict)  # on its training: how far it can be trusted

    @cached_property
    def content(self) -> bytes:
        """A NumPy archive with the same bytes each time."""
        archive, array = io.BytesIO(), io.BytesIO()
        np.save(array, self.numbers.astype("<i2"))
        with zipfile.ZipFile(archive, "w") as file:
            report = {"report": self.report} if self.report else {}
            about = json.dumps({"features": self.features, "rules": self.rules.as_dict(), **report})
            for name, data in (("numbers.npy", array.getvalue()), ("about.json", about.encode())):
                file.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return archive.getvalue()

    @cached_property
    def fingerprint(self) -> str:
        names = json.dumps(_names(self.rules)).encode()
        return hashlib.sha256(names + self.numbers.astype("<i2").tobytes()).hexdigest()[:24]

    def has_the_rows_of(self, rules: Rules) -> bool:
        """Whether training can go on from these weights under those rules."""
        return self.rules.players == rules.players and _names(self.rules) == _names(rules)

    def network_for(self, rules: Rules) -> Network:
        net, known = aligned_record(Network), _names(self.rules)
        net.critic, net.actor = (table.ctypes.data for table in self.numbers)
        net.rows = self.numbers.shape[1] - OUTPUTS
        net.kinds, net.rules, net.names = map(len, known.values())
        net.knows_teams = bool(self.rules.teams)
        for kind, names in _names(rules).items():
            fill(getattr(net, f"{kind}_slot"), [known[kind].index(n) if n in known[kind] else UNKNOWN for n in names])
        return net


def read_weights(path: Path) -> Weights:
    try:
        with zipfile.ZipFile(path) as file:
            if sum(each.file_size for each in file.infolist()) > _LARGEST:
                raise ValueError
            about, numbers = json.loads(file.read("about.json")), np.load(io.BytesIO(file.read("numbers.npy")))
        if about["features"] not in (*range(FIRST_FEATURES, FEATURES + 1), OWN_FEATURES):
            raise InputError(f"{path} holds a player from another version of insidelane. Train it again with this one.")
        if numbers.ndim != 3 or numbers.shape[::2] != (2, WIDTH) or numbers.dtype != "<i2":
            raise ValueError
        rules, report = rules_from_dict(about["rules"], str(path)), dict(about.get("report", {}))
        if is_own(rules.game) != (about["features"] == OWN_FEATURES) or (
            is_own(rules.game) and numbers.shape[1] != OWN_ROWS
        ):
            raise ValueError
        weights = Weights(rules, aligned(numbers.shape, np.int16), about["features"], report)
        weights.numbers[:] = numbers
        return weights
    except FileNotFoundError:
        raise InputError(f"{path} is missing. It holds what the player has learned.") from None
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path} is damaged, or is not the file of a learned player.") from None
