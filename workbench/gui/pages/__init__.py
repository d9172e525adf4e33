"""The views on the right."""
