"""The campaign file: one SQLite database, and the records in it."""
