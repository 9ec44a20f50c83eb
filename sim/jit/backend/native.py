"""LLVM's own steps from a module to object code. They need no Numba, which is slow to import."""

import llvmlite.binding as llvm


def machine_for(name: str = "", features: str = "", opt: int = 2) -> llvm.TargetMachine:
    """With no processor named, its code suits every machine of this family that shares the cache."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(name, features, opt=opt, jit=True)


def optimised_code(module: llvm.ModuleRef, machine: llvm.TargetMachine, unrolls: bool) -> bytes:
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = False
    options.loop_unrolling = unrolls
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    return machine.emit_object(module)
