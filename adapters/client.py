"""The one client for every HTML forum."""

from adapters.manners import Manners
from adapters.profile import Profile

__all__ = ["HtmlForum", "Manners"]


class HtmlForum:
    def __init__(self, url: str, profile: Profile, username: str, password: str, manners: Manners = Manners()) -> None:
        raise NotImplementedError
