"""The draft planner: a script or an image prompt written by rule, for when no language model answers.

`brief` reads the request: it finds the `asks`, sorts the `clauses`, and picks the `subject`.
`storyboard` writes a script from that, and `still` an image prompt. A script's shots are the usual `beats`,
or the `structure` of a skill's `recipes`; `pace` times them, `speech` gives them lines, and `wording` fills
in the phrases of `packs/draft/`.
"""
