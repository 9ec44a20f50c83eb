"""Turn results into sentences, tables, charts, pages and replays. docs/reference/python.md shows its use."""

from sim.common.lazy import exports

_HOMES = {
    **dict.fromkeys(["answer", "figures", "tables", "verdict", "write_report"], "output"),
    "replay": "replaying",
    "write_replay": "files.replay_forms",
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
