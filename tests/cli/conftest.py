from tests.campaign.conftest import d20, d100, folder

__all__ = ["d20", "d100", "folder"]
