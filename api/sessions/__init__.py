"""The episodes that a server holds between requests."""
