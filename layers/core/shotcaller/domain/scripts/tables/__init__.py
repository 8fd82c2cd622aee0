"""Scripts that are kept as tables: in a `workbook`, in CSV (`separated`, `delimited`), or `pasted` into text.

Each becomes a `grid` of rows, from which `table` reads scripts in these steps:

1. `sections` finds the tables by their `headers`, or else `guessing` does.
2. `columns` settles each column's role, and `times` mends what a spreadsheet did to the times.
3. `grouping` makes shots of the rows, and `splitting` makes scripts of the shots.
4. `cells` gives each shot to `assembly`.

`sheet` has a file's worksheet and its limits, and `literals` the text that an export has marked.
"""
