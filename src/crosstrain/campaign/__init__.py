"""A campaign: one SQLite file, and the actions that change it. The terminal and the browser share them."""
