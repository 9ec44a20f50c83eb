"""A result as sentences, tables and charts."""
