"""Install the built wheel on other Pythons and systems, and run the pins and the machine tests there.

    python -m tests.support.platforms [lowest] [intel-mac] [newest] [windows]

`newest` and `windows` need micromamba. `windows` needs Debian's wine, wine64 and binutils-mingw-w64-x86-64 too.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
HOME = ROOT / ".platforms"
UV = [sys.executable, "-m", "uv", "--quiet"]
TOOLS = ["pytest", "hypothesis"]
CHECKS = [
    "tests/release/test_rows.py",
    "tests/sim/rules/test_sheets.py",
    "tests/sim/rules/test_workbooks.py",
    "tests/test_machines.py",
]
CLUSTERS = ["tests/sim/runs/test_cluster.py::test_a_cluster_of_other_versions_is_refused_and_its_workers_live"]


def call(*words, **options):
    subprocess.run([*map(str, words)], check=True, **options)


def linux(name, python, *requirements):
    call(*UV, "venv", "--clear", "--python", python, HOME / name)
    program = HOME / name / "bin" / "python"
    call(*UV, "pip", "install", "--python", program, "--only-binary", ":all:", *requirements)
    return program


def with_wheel(program):
    call(*UV, "pip", "install", "--python", program, "--no-deps", *HOME.glob("*.whl"))
    call(*UV, "pip", "install", "--python", program, *TOOLS)
    return [program], {}


def conda_python(name, *words):
    if not (HOME / name).exists():
        call("micromamba", "create", "--quiet", "-y", "-p", HOME / name, "-c", "conda-forge", *words)
    return HOME / name


def lowest():
    """The least version of everything that pyproject.toml allows."""
    needs = ["--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml", "--extra", "dask", "--extra", "pettingzoo"]
    return with_wheel(linux("lowest", sys.executable, *needs))


def intel_mac():
    """The versions that an Intel Mac would be given, though on this system."""
    mac = ["--python-platform", "x86_64-apple-darwin", "--only-binary", ":all:", "-o", HOME / "mac.txt"]
    call(*UV, "pip", "compile", "--upgrade", ROOT / "pyproject.toml", *mac, stdout=subprocess.DEVNULL)
    return with_wheel(linux("intel-mac", sys.executable, "-r", HOME / "mac.txt"))


def newest():
    """It is also the client of two clusters: one on this Python, and one on its own with an old Dask."""
    python = conda_python("newest-python", "python") / "bin" / "python"
    program = linux("newest", python, "-r", ROOT / "pyproject.toml", "--extra", "dask")
    others = [sys.executable, linux("old-dask", python, "dask[distributed]==2025.1.0")]
    return with_wheel(program)[0], {"OTHER_PYTHONS": os.pathsep.join(map(str, others))}


def windows():
    python = conda_python("windows", "--platform", "win-64", "python=3.12")
    shutil.rmtree(python / "lib", ignore_errors=True)  # Wine would take it for Lib.
    (python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    target = ["--target", python / "Lib" / "site-packages", "--python-platform", "x86_64-pc-windows-msvc"]
    target += ["--python-version", "3.12", "--only-binary", ":all:", "--reinstall-package", "insidelane"]
    call(*UV, "pip", "install", *target, *HOME.glob("*.whl"), *TOOLS)
    # Wine 8 lacks this library, and pydantic needs one function of it.
    (HOME / "prng.def").write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    call("x86_64-w64-mingw32-as", "-o", "empty.o", os.devnull, cwd=HOME)
    library = python / "bcryptprimitives.dll"
    call("x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, "empty.o", "prng.def", cwd=HOME)
    folders = ";".join("Z:" + str(each).replace("/", "\\") for each in (python, python / "Library" / "bin"))
    settings = {"WINEPREFIX": str(HOME / "wine"), "WINEPATH": folders, "WINEDEBUG": "-all"}
    settings["WINEDLLOVERRIDES"] = "ucrtbase=n,b;mscoree=;mshtml="
    for line in ("wineboot -i", "winecfg -v win10"):
        call("wine", *line.split(), env=os.environ | settings, stderr=subprocess.DEVNULL)
    return ["wine", python / "python.exe"], settings | {"OTHER_DRIVE": "Z:" + str(HOME / "checks").replace("/", "\\")}


def passes(name):
    python, settings = PLATFORMS[name]()
    checks = CHECKS + CLUSTERS if "OTHER_PYTHONS" in settings else CHECKS
    line = [*python, "-m", "pytest", "-q", "--tb=short", "--import-mode=importlib", "-p", "no:cacheprovider", *checks]
    # Through pipes, which Wine's Python needs when there is no console.
    done = subprocess.run(line, cwd=HOME / "checks", env=os.environ | settings, input=b"", capture_output=True)
    printed = (done.stdout + done.stderr).decode(errors="replace").strip()
    print(f"{name}: {printed if done.returncode else printed.splitlines()[-1]}", flush=True)
    return not done.returncode


PLATFORMS = {"lowest": lowest, "intel-mac": intel_mac, "newest": newest, "windows": windows}

if __name__ == "__main__":
    # Only the tests are copied, so that what they import is the wheel.
    shutil.rmtree(HOME / "checks" / "tests", ignore_errors=True)
    shutil.copytree(ROOT / "tests", HOME / "checks" / "tests")
    (HOME / "checks" / "pytest.ini").write_text("[pytest]\n")
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", HOME, cwd=ROOT, stdout=subprocess.DEVNULL)
    sys.exit(not all([*map(passes, sys.argv[1:] or PLATFORMS)]))
