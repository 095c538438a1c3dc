"""What a page can ask for or do. Importing this registers every action."""

from crosstrain.web.actions import (  # noqa: F401
    buying,
    calling,
    choosing,
    crafting,
    keeping,
    making,
    planning,
    playing,
    starting,
    uploading,
)
from crosstrain.web.actions.registry import ACTIONS, perform

__all__ = ["ACTIONS", "perform"]
