"""What becomes of the LLVM code that Numba writes: whole numbers wrap round, and helpers are optimised only once.

Numba optimises every helper and turns it into machine code, along with all that it calls, only to do so
again inside each caller. Here that work is done once, for the entry point.
"""

from collections.abc import Iterator
from types import SimpleNamespace

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.codegen import Codegen, JITCodeLibrary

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


class HelperLibrary(_WrappingLibrary):
    """Only ever linked into other libraries."""

    stays_a_call = False
    _shared_module: llvm.ModuleRef | None

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            if self.stays_a_call and not function.is_declaration:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def add_llvm_module(self, module: llvm.ModuleRef) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def _called(self, seen: set[JITCodeLibrary]) -> Iterator[llvm.ModuleRef]:
        """The code of all that it calls, each once and after its caller."""
        for library in self._linking_libraries:
            if library not in seen:
                seen.add(library)
                if isinstance(library, HelperLibrary):
                    yield library._final_module
                    yield from library._called(seen)
                else:
                    yield library._get_module_for_linking()

    def _get_module_for_linking(self) -> llvm.ModuleRef:
        """Few are ever asked for theirs, so no helper is linked before then."""
        if self._shared_module is None:
            self._shared_module = module = self._final_module.clone()
            for each in self._called(set()):
                module.link_in(each, preserve=True)
            for function in module.functions:
                if not function.is_declaration and function.linkage == llvm.Linkage.external:
                    function.linkage = "linkonce_odr"
        return self._shared_module

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Codegen | SimpleNamespace:
        # With no machine code, there is nowhere to store the function's environment.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class EntryLibrary(_WrappingLibrary):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":  # Once all its callers are known, a helper can be slimmed.
                function.linkage = "internal"
        # A game's loops are a few rounds long and its reads are scattered, so vector code is slower here.
        passes, builder = self._codegen._module_pass_manager(opt=2, loop_vectorize=False, slp_vectorize=False)
        passes.run(self._final_module, builder)


class StrategyLibrary(EntryLibrary):
    def add_ir_module(self, module: ir.Module) -> None:
        add_stub(module.functions[0], module.functions[0].name + STUB)
        super().add_ir_module(module)
