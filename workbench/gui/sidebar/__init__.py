"""The left column, in working order: database, methods, training size, run."""
