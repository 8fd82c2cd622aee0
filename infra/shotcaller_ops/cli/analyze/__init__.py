"""`shotcaller analyze`: a video's shots, with no server."""
