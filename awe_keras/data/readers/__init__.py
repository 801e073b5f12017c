"""Turns a table, in any format, into records whose cells have names.

`table_files` reads files, and `python_tables` reads Python's objects. Both give
a `rows.Table`. `columns` then says which cell holds what.
"""
