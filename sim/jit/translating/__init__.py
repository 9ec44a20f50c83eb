"""From a designer's plain Python to LLVM's language, with no Numba in between.

Numba takes seconds for a page of rules, knows no generators or words, and explains a slip in a hundred lines. Here all
that is known beforehand is worked out while translating, and only whole numbers are left for the machine. Each
function is translated once for each shape of arguments. The same functions run as they are in plain Python.
"""
