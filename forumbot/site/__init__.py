"""The moderators' site: the ledger, read-only, as web pages."""

from contextlib import AbstractContextManager

from forumbot.settings.config import Config
from forumbot.site.app import create_app
from forumbot.web.serving import serve


def serve_site(config: Config, token: str | None = None) -> AbstractContextManager[str]:
    """Yields the site's URL. `token` stands in for the configured one."""
    return serve(create_app(config, token or config.site.token()), config.site.host, config.site.port)
