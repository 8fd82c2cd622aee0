"""Deciding what a turn is, by rule. `rules.route` takes a message and its `Situation`, and gives a `Route`.

1. `lexicon` folds the text, and `wishes` finds the parameters that it asks for.
2. `tokens` cuts it into the phrases of the `vocabulary`, each with its word classes.
3. `grammar` groups those into clauses, and gives each verb its object and its mood: a `Reading`.
4. `rules` are tried on that in order, and the first that speaks picks one of the `routes`.
   Before a rule allows execution it asks `checks`; a remake asks `targets` what is to change.

`decision` has the types. `mentions` and `follow_ups` read what a message says of earlier work.
"""
