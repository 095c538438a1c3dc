"""File formats: bytes to documents or rows, and back. What they mean is each game's own affair."""
