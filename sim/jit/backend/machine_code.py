"""From a module in LLVM's language to machine code, with the compiler that Numba brings."""

import hashlib
from collections.abc import Callable, Iterable

import llvmlite.binding as llvm

from sim.jit.backend import cache

_engines: dict[str, llvm.ExecutionEngine] = {}  # They keep the code alive.


def _machine() -> llvm.TargetMachine:
    """For any processor of this family, so that the stored code suits every machine that shares the cache."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(opt=2, jit=True)


def _object_code(text: str) -> bytes:
    machine, module = _machine(), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    return machine.emit_object(module)


def address_in(key: str, name: str, code: bytes) -> int:
    """Of a function in some object code, which is loaded only once under its key."""
    with cache.LOCK:
        if key not in _engines:
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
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
