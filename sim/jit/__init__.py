"""From plain Python functions over records to cached machine code.

Importing this package does not import Numba: that happens when something is first compiled or loaded.
"""
