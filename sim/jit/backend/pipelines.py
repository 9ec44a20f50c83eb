"""The steps by which Numba compiles our own functions, which need few of those that it takes for any program.

They hold no arrays, closures, generators or `with`, and nothing that must be freed. Users' functions get every step.
"""

from types import FunctionType

from numba.core import typed_passes, untyped_passes
from numba.core.analysis import dead_branch_prune
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult, Flags, StateDict
from numba.core.compiler_machinery import CompilerPass, FunctionPass, PassManager, register_pass
from numba.core.rewrites.static_binop import DetectStaticBinops
from numba.core.rewrites.static_getitem import RewriteConstGetitems
from numba.core.rewrites.static_raise import RewriteConstRaises
from numba.core.targetconfig import ConfigStack

from sim.jit.backend.libraries import EntryLibrary, HelperLibrary, StrategyLibrary


@register_pass(mutates_CFG=True, analysis_only=False)
class _UseConstants(FunctionPass):
    """In indexes, powers, errors and conditions."""

    _name = "insidelane_use_constants"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: StateDict) -> bool:
        dead_branch_prune(state.func_ir, state.args)
        blocks = state.func_ir.blocks
        for rewrite in (DetectStaticBinops(state), RewriteConstGetitems(state), RewriteConstRaises(state)):
            for label in blocks:
                while rewrite.match(state.func_ir, blocks[label], None, None):
                    blocks[label] = rewrite.apply()
        return True


_STEPS = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    _UseConstants,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Steps(PassManager):
    def run(self, state: StateDict) -> None:
        """Numba compiles a function afresh for each set of options among its callers, so all show it the same."""
        flags = Flags()
        flags.forceinline, flags.nrt = True, False
        with ConfigStack().enter(flags):
            super().run(state)

    def _runPass(self, index: int, step: CompilerPass, state: StateDict) -> None:
        step.run_pass(state)


def _pipeline(library: type[JITCodeLibrary]) -> type[Compiler]:
    class Pipeline(Compiler):
        def define_pipelines(self) -> list[PassManager]:
            steps = _Steps("nopython")
            for step in _STEPS:
                steps.add_pass(step)
            steps.finalize()
            return [steps]

        def compile_extra(self, function: FunctionType) -> CompileResult:
            self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.stays_a_call = not self.state.flags.forceinline
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return Pipeline


HELPER, ENTRY, STRATEGY = map(_pipeline, (HelperLibrary, EntryLibrary, StrategyLibrary))
