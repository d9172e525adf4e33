"""Results as plain descriptions of charts and tables. Nothing here draws."""
