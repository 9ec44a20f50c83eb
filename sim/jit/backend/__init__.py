"""The only room that imports Numba. Parts of it rest on Numba's internals, which is why its version is capped."""
