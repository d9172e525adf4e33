"""Charts, tables and whole experiments as files."""
