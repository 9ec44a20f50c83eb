"""What version 0.1.0 left behind, in tests/data/release-0.1.0."""

import hashlib
import json
import re
import shutil
import tarfile
from pathlib import Path

RELEASE = Path(__file__).parents[1] / "data" / "release-0.1.0"
# Each stored folder, and the command that made it, less --out.
FOLDERS = json.loads((RELEASE / "commands.json").read_text())


def digest_of(rows):
    """Of the columns' names and values, so it does not depend on how pandas or Parquet hold them."""
    values = {name: [None if value != value else value for value in rows[name].tolist()] for name in rows}
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:20]


def unpack(name):
    """The stored folder as `run`, with the plug-ins beside it. Returns the command that resumes it."""
    with tarfile.open(RELEASE / f"{name}.tar.xz") as archive:
        archive.extractall("run", filter="data")
    for plug_in in (RELEASE / "plug-ins").glob("*.py"):
        shutil.copy(plug_in, ".")
    return f"{FOLDERS[name]} --out run --resume --no-report"


def games_kept():
    """Every file of `run` that holds games or a search's scores, and when it was written."""
    return {path: path.stat().st_mtime_ns for path in Path("run").rglob("*") if path.suffix in (".parquet", ".jsonl")}


def key_paths(value, parent=""):
    """The keys of a JSON value as dotted paths. The items of a list share their parent's."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, parent)}
    if not isinstance(value, dict):
        return set()
    return {path for key, item in value.items() for path in (parent + key, *key_paths(item, f"{parent}{key}."))}


def lost_from(new, old, place=""):
    """The places where a stored JSON value is not found again. Anything may have been added to an object."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [lost for key in old for lost in lost_from(new.get(key, "missing"), old[key], f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list):
        if all(isinstance(row, dict) and {"label", "name"} <= set(row) for row in old):  # measures, which may grow
            names = {row["name"] for row in old}
            new = [row for row in new if row["name"] in names]
        if len(old) == len(new):
            return [lost for pair in zip(new, old, strict=True) for lost in lost_from(*pair, place)]
    is_near = isinstance(old, float) and isinstance(new, int | float) and abs(new - old) <= 1e-9 * max(abs(old), 1)
    # Varied and the verdicts drawn from them may be corrected; counts and figures may not.
    is_judgement = re.search(r"(low|high|verdict|changed|separated(_from)?|beats|level_with_best)$", place)
    return [] if new == old or is_near or (is_judgement and new != "missing") else [place]
