"""`shotcaller make`: from a message to a saved video, bought once whatever interrupts it."""
