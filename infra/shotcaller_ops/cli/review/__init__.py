"""`shotcaller review`: the review agent, on a script file or a conversation."""
