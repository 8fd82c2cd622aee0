"""Cutting a script from its source where a model points, when the rules find no shots.

The source is read in `chunks`, and the model's `answer` to each is looked for in the `source` by `locating`.
`bounds` gives each shot a stretch of the text and `seconds` its time, by the `marks` that the text has.
`assembly` makes the script of them.
"""
