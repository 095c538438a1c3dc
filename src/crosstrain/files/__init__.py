"""Character files and house rules: one reader a format, and the TOML writer."""
