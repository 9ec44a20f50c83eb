"""From a module in LLVM's language to machine code, with the compiler that Numba brings."""

import hashlib
from collections.abc import Callable, Iterable

import llvmlite.binding as llvm

from sim.jit.backend import cache
from sim.jit.backend.native import machine_for, optimised_code

_engines: dict[str, llvm.ExecutionEngine] = {}  # They keep the code alive.


def _object_code(text: str) -> bytes:
    machine, module = machine_for(), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return optimised_code(module, machine, unrolls=False)


def address_in(key: str, name: str, code: bytes) -> int:
    """Of a function in some object code, which is loaded only once under its key."""
    with cache.LOCK:
        if key not in _engines:
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine_for())
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _engines[key] = engine
        return _engines[key].get_function_address(name)


def addresses_in(text: str, names: Iterable[str], before_compiling: Callable[[], object]) -> dict[str, int]:
    """Of some of the module's functions: from memory, from disk or newly made."""
    with cache.LOCK:
        key = hashlib.sha256(f"{text} {llvm.llvm_version_info} {llvm.get_process_triple()}".encode()).hexdigest()[:32]
        if (code := b"" if key in _engines else cache.read(key)) is None:
            before_compiling()
            cache.write(key, code := _object_code(text))
        return {name: address_in(key, name, code) for name in names}
