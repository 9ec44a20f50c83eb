"""One module a kind of result, each with `tell(result) -> Story`."""
