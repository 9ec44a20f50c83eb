"""Changes to how Numba compiles: whole numbers wrap round, and helpers are optimised only once.

Numba optimises every helper and turns it into machine code, along with all that it calls, only to do so
again inside each caller. Here that work is done once, for the entry point. docs/performance.md has what it saves.
"""

from types import FunctionType, SimpleNamespace

from llvmlite import ir
from numba.core.codegen import Codegen, JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult

from sim.jit.backend.cache import STUB
from sim.jit.backend.calls import add_stub


class _WrappingLibrary(JITCodeLibrary):
    """Numba promises LLVM that signed sums and products never overflow. Random streams and bitboards need
    them to wrap round, and with the promise LLVM may make anything of them.
    """

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            for instruction in (each for block in function.blocks for each in block.instructions):
                if "nsw" in getattr(instruction, "flags", ()):
                    instruction.flags = [flag for flag in instruction.flags if flag != "nsw"]
        super().add_ir_module(module)


class _HelperLibrary(_WrappingLibrary):
    """Only ever linked into other libraries."""

    stays_a_call = False

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            if self.stays_a_call and not function.is_declaration:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Codegen | SimpleNamespace:
        # With no machine code, there is nowhere to store the function's environment.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class _EntryLibrary(_WrappingLibrary):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":  # Once all its callers are known, a helper can be slimmed.
                function.linkage = "internal"
        # A game's loops are a few rounds long and its reads are scattered, so vector code is slower here.
        passes, builder = self._codegen._module_pass_manager(opt=2, loop_vectorize=False, slp_vectorize=False)
        passes.run(self._final_module, builder)


class _StrategyLibrary(_EntryLibrary):
    def add_ir_module(self, module: ir.Module) -> None:
        add_stub(module.functions[0], module.functions[0].name + STUB)
        super().add_ir_module(module)


def _pipeline(library: type[JITCodeLibrary]) -> type[Compiler]:
    class Pipeline(Compiler):
        def compile_extra(self, function: FunctionType) -> CompileResult:
            self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.stays_a_call = not self.state.flags.forceinline
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return Pipeline


HELPER, ENTRY, STRATEGY = map(_pipeline, (_HelperLibrary, _EntryLibrary, _StrategyLibrary))
