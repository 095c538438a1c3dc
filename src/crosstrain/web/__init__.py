"""The browser table. No rule is written here: it calls the same actions as the command line."""
