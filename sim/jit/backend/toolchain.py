"""The little of Numba that loading stored machine code needs."""

import functools
import sys
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

LOCK = global_compiler_lock
STUB = ".stub"  # ends the symbol by which a strategy is called; see calls.py


@functools.cache
def description() -> str:
    """What machine code depends on besides the function's own fingerprint."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return repr((sources, processor, sys.version, numba.__version__, numba.config.BOUNDSCHECK))


def address_in(result: Any, is_strategy: bool) -> int:
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name + STUB * is_strategy)
