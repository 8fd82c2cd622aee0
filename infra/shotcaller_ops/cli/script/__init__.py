"""`shotcaller script`: checking and converting a script file, with no server."""
