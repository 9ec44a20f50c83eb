"""Turn results into sentences, tables, charts, pages and replays. docs/python.md shows its use."""

from sim.lazy import exports

_HOMES = {
    **dict.fromkeys(["figures", "tables", "verdict", "write_report"], "output"),
    "replay": "replays.recording",
    "write_replay": "replays.forms",
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
