"""The calls that Python programs use: `rolls` stores nothing, and `table` is a campaign."""
