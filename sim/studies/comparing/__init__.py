"""Measuring one set of rules or one player against others, and searching among them."""
