"""Workbooks: a module for each format, which tells what its library reports, and `reading` to choose among them."""
