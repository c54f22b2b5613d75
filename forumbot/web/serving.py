"""Runs a WSGI application in the background."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from wsgiref.types import WSGIApplication

from cheroot.wsgi import Server

from forumbot.errors import UserError

STOP_SECONDS = 0.1  # how long a server takes to notice that it must stop

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def serve(app: WSGIApplication, host: str = "127.0.0.1", port: int = 0) -> Iterator[str]:
    """Yields the base URL, with no final slash. Port 0 takes any free port."""
    server = Server((host, port), app, request_queue_size=64, shutdown_timeout=1)
    server.expiration_interval = STOP_SECONDS
    try:
        server.prepare()
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}. If another program is using that port, stop it or choose "
            "another port (1024 to 65535); otherwise check that the address is one of this machine's."
        ) from error
    thread = threading.Thread(target=server.serve, name="web server", daemon=True)
    thread.start()
    try:
        yield _base_url(host, int(server.bind_addr[1]))
    finally:
        server.stop()
        thread.join()


def _base_url(host: str, port: int) -> str:
    host = _LOOPBACK_OF_WILDCARD.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
