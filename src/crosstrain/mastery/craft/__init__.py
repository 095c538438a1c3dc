"""The trades: making and repairing articles."""
