"""`shotcaller route` and `shotcaller eval`: the router on JSON Lines, with no server."""
