"""What both rule sets stand on. Nothing here knows a rule of either game."""
