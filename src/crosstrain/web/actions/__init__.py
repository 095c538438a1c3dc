"""What a page can ask for or do. Importing this registers every action."""

from crosstrain.web.actions import calling, keeping, making, planning, playing
from crosstrain.web.actions.registry import ACTIONS, Action, perform

__all__ = ["ACTIONS", "Action", "calling", "keeping", "making", "perform", "planning", "playing"]
