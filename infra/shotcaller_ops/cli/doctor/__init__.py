"""`shotcaller doctor`: checks that spend nothing."""
