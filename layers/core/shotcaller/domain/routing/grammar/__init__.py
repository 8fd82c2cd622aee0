"""From tokens to a `Reading`: the clauses of a message, and each verb with its object and its mood."""
