"""A campaign: one file, and all that can be done to it. It knows the rules of neither game."""
