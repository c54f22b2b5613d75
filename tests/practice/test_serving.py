import threading

import httpx
import pytest
from werkzeug import Response

from forumbot.errors import UserError
from forumbot.web.serving import serve


def test_it_serves_then_leaves_no_worker_behind():
    with httpx.Client(trust_env=False) as client, serve(Response("bonjour")) as url:
        assert client.get(url).text == "bonjour"
    assert not [thread for thread in threading.enumerate() if thread.name.startswith(("CP Server", "web server"))]


def test_a_busy_port_is_named():
    with serve(Response()) as url:
        port = httpx.URL(url).port
        with pytest.raises(UserError, match=f"port {port}"), serve(Response(), port=port):
            pass
