"""Charts and faces on screen."""
