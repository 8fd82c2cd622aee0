"""One turn of a conversation: what is asked, what is written, and what follows.

1. A `turn` comes with its context. `heard` is what is new in it, and `routed` is the rules' decision, or
   else `fast_tier` gives a model's. With memory and skills, that makes its `intent`.
2. Its answer is `written` by the first that can: `by_rule`, `by_source`, `by_model` (told what `briefing`
   says) or `by_draft`. A batch's scripts are `variants`. `checks` verifies them all.
3. The `outcome` is a priced plan, one of our `questions`, or nothing more. The user gets a `result`, and
   the conversation keeps what is `remembered`.
"""
