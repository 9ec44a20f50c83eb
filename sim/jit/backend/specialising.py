"""Make a faster copy of compiled code, in which some of the numbers that it reads are written in.

This works on the LLVM code that Numba has already made, so nothing is typed or lowered again. It runs in a process
of its own, which needs llvmlite and no Numba.
"""

import pickle
import re
from collections.abc import Mapping
from typing import NamedTuple

import llvmlite.binding as llvm

from sim.jit.backend.native import machine_for, optimised_code

ENTRY = "specialised"
_LABEL = re.compile(r'^(!\d+) = !\{!"([\w.]+)", !\d+, i64 0\}$', re.MULTILINE)
_TAG = re.compile(r"^(!\d+) = !\{(!\d+), !\d+, i64 0\}$", re.MULTILINE)
_READ = re.compile(r"(= load [^,]+, ptr )[^,]+(, align \d+, !tbaa (!\d+))")
# As in calls.py, the answer comes in a register, and an error as a negative number.
_ENTRY = """
define i64 @{entry}(ptr %error, i64 %a, i64 %b, i64 %unused) {{
    %result = alloca i64
    %code = call i32 @"{function}"(ptr %result, ptr %error, i64 %a, i64 %b)
    %wide = zext i32 %code to i64
    %failed = or i64 %wide, -4294967296
    %is_sound = icmp eq i32 %code, 0
    %answer = select i1 %is_sound, i64 0, i64 %failed
    ret i64 %answer
}}
"""


class Code(NamedTuple):
    bitcode: bytes
    function: str


class Request(NamedTuple):
    engine: Code
    strategy: Code | None  # to call in place of the address that is read as `called`
    called: str
    values: Mapping[str, bytes]  # of fields, by their labels
    records: Mapping[str, bytes]  # that links lead to, by the links' labels
    processor: tuple[str, str]  # its name and its features


def _constant(name: str, content: bytes) -> str:
    escaped = "".join(f"\\{byte:02x}" for byte in content)
    return f'@"{name}" = internal constant [{len(content)} x i8] c"{escaped}", align 8'


def _with_constants(code: Code, request: Request, others: Mapping[str, str], more: str = "") -> llvm.ModuleRef:
    """Each labelled read is pointed at a constant, and LLVM then works out all that follows."""
    constants = {label: _constant(label, value) for label, value in request.values.items()} | dict(others)
    for label, content in request.records.items():
        constants[label] = (
            f'{_constant(f"{label}.target", content)}\n@"{label}" = internal constant ptr @"{label}.target"'
        )
    text = str(llvm.parse_bitcode(code.bitcode))
    text = text.replace(" noinline ", " alwaysinline ")  # With the rare branches gone, there is room for subroutines.
    labels = dict(_LABEL.findall(text))
    known = {tag: labels[kind] for tag, kind in _TAG.findall(text) if labels.get(kind) in constants}
    text = _READ.sub(lambda read: f'{read[1]}@"{known[read[3]]}"{read[2]}' if read[3] in known else read[0], text)
    return llvm.parse_assembly("\n".join([text, *constants.values(), more]))


def object_code(pickled_request: bytes) -> bytes:
    request: Request = pickle.loads(pickled_request)
    more, others = _ENTRY.format(entry=ENTRY, function=request.engine.function), {}
    if request.strategy:
        called = f'@"{request.strategy.function}"'
        others[request.called] = f'@"{request.called}" = internal constant i64 ptrtoint (ptr {called} to i64)'
        more += f"declare i64 {called}(ptr, i64, i64, i64)"
    module = _with_constants(request.engine, request, others, more)
    if request.strategy:
        module.link_in(_with_constants(request.strategy, request, {}))
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != ENTRY:
            each.linkage = "internal"
    return optimised_code(module, machine_for(*request.processor, opt=3), unrolls=True)
