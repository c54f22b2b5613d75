"""Makes the practice forum misbehave as real forums do.

    faults = Faults(board, seed=1, rate=0.2, filler=board.add_member("Badaud"))
    with serve(faults) as url: ...

Faults are drawn from the seed, or queued with `script`. Time is counted in requests, so a run is repeatable.
"""

import errno
import random
import re
import time
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from werkzeug import Request, Response

from forumbot.practice import Refusal, create_app
from forumbot.practice.visit import SESSION_COOKIE


class Fault(StrEnum):
    TIMEOUT = "timeout"  # posts, then stalls for `stall_seconds` and answers 504
    CUT = "cut"  # posts, then closes the connection in the middle of the answer
    LATE = "late"  # posts and says so, but the post shows only `delay` requests later
    LATE_CUT = "late_cut"  # both at once: the hardest case
    QUEUED = "queued"  # holds the post for approval, which comes `delay` requests later
    ERROR_AFTER_POST = "error_after_post"  # posts, then answers 500
    ERROR = "error"  # 500
    TOO_MANY = "too_many"  # 429 with Retry-After
    MAINTENANCE = "maintenance"  # a 200 page with nothing of the forum on it
    LOGOUT = "logout"  # ends the session, then serves the request
    SHIFT = "shift"  # deletes filler posts from the topic about to be read


AFTER_POSTING = {Fault.TIMEOUT, Fault.CUT, Fault.LATE, Fault.LATE_CUT, Fault.QUEUED, Fault.ERROR_AFTER_POST}
_HIDING = {Fault.LATE, Fault.LATE_CUT, Fault.QUEUED}

_TOPIC_PAGE = re.compile(r"/t(\d+)")
_SUCCESS = re.compile(rb'<meta http-equiv="refresh" content="[^"]*#(\d+)"')
_MAINTENANCE = "<html><head><title>Maintenance</title></head><body><h1>Le forum revient bientôt.</h1></body></html>"
_QUEUED = """<html><head><script>var _userdata = new Object(); _userdata["session_logged_in"] = 1;</script></head>
<body id="phpbb"><div id="main-content"><div class="panel">
<p>Votre message a été enregistré. Il sera visible après validation par un modérateur.</p></div></div></body></html>"""


@dataclass(frozen=True)
class Logged:
    method: str
    path: str  # with its query
    status: int
    fault: Fault | None
    post: int | None  # the post that this request made


class Faults:
    """WSGI middleware round `create_app(board)`. `counts` and `log` hold only the faults that took effect.

    `rate` is the chance of a fault on a request, and `post_rate` (by default the same) on one that sends a reply.
    With `delay=None`, hidden posts wait for `release`. `filler` is the member whose posts SHIFT may delete.
    """

    def __init__(
        self,
        board,
        *,
        seed=0,
        rate=0.0,
        post_rate=None,
        kinds=tuple(Fault),
        filler=None,
        delay=3,
        stall_seconds=1.0,
        retry_after=1,
    ):
        self.board = board
        self.rate = rate
        self.post_rate = post_rate
        self.kinds = kinds
        self.filler = filler
        self.delay = delay
        self.stall_seconds = stall_seconds
        self.retry_after = retry_after
        self.counts = Counter()
        self.log = []
        self.hidden = {}  # post id: how many requests had been logged when it was hidden
        self._app = create_app(board)
        self._random = random.Random(seed)
        self._script = []

    def script(self, *faults):
        """Each fault, in turn, strikes the next request that it can apply to."""
        with self.board.mutex:
            self._script += map(Fault, faults)

    def release(self):
        """Shows every hidden post now."""
        with self.board.mutex:
            while self.hidden:
                self.board.show(self.hidden.popitem()[0])

    def calm(self):
        """No more faults, and nothing left hidden."""
        with self.board.mutex:
            self.rate = self.post_rate = 0
            self._script.clear()
            self.release()

    def __call__(self, environ, start_response):
        request = Request(environ)
        # Under the board's lock, so that nobody glimpses a post between its acceptance and its hiding.
        with self.board.mutex:
            self._show_due_posts()
            fault = self._choose(request)
            response, post = self._answer(request, fault)
            if fault in AFTER_POSTING and post is None:
                fault = None  # the board refused the post; a scripted fault waits for the next
            if fault:
                response = self._spoil(response, fault, post)
                self.counts[fault] += 1
                del self._script[:1]
            self.log.append(Logged(request.method, request.full_path.rstrip("?"), response.status_code, fault, post))
        if fault is Fault.TIMEOUT:
            time.sleep(self.stall_seconds)
        return response(environ, start_response)

    def _show_due_posts(self):
        for post, since in list(self.hidden.items()):
            if self.delay is not None and len(self.log) - since > self.delay:
                del self.hidden[post]
                self.board.show(post)

    def _choose(self, request):
        if self._script:
            return self._script[0] if self._applies(self._script[0], request) else None
        rate = self.post_rate if _is_send(request) and self.post_rate is not None else self.rate
        if self._random.random() >= rate:
            return None
        return self._random.choice([Fault(kind) for kind in self.kinds if self._applies(kind, request)] or [None])

    def _applies(self, fault, request):
        if fault in AFTER_POSTING:
            return _is_send(request)
        if fault == Fault.LOGOUT:
            return self.board.session_member(request.cookies.get(SESSION_COOKIE, "")) is not None
        return fault != Fault.SHIFT or bool(self._fillers(request))

    def _fillers(self, request):
        match = _TOPIC_PAGE.match(request.path)
        try:
            posts = self.board.posts(int(match[1])) if match else ()
        except Refusal:
            return []
        return [post for post in posts[1:] if post.author == self.filler]

    def _answer(self, request, fault):
        """The response, and the id of the post that the request made."""
        match fault:
            case Fault.ERROR:
                return Response("Internal Server Error", 500), None
            case Fault.TOO_MANY:
                return Response("Too Many Requests", 429, {"Retry-After": str(self.retry_after)}), None
            case Fault.MAINTENANCE:
                return Response(_MAINTENANCE, mimetype="text/html"), None
            case Fault.LOGOUT:
                self.board.close_session(request.cookies[SESSION_COOKIE])
            case Fault.SHIFT:
                for post in self._fillers(request)[: self._random.randint(1, self.board.page_size + 1)]:
                    self.board.delete(post.id)
        response = Response.from_app(self._app, request.environ, buffered=True)
        success = _SUCCESS.search(response.get_data()) if _is_send(request) else None
        return response, int(success[1]) if success else None

    def _spoil(self, response, fault, post):
        if fault in _HIDING:
            self.board.hide(post)
            self.hidden[post] = len(self.log)
        match fault:
            case Fault.TIMEOUT:
                return Response("Gateway Timeout", 504)
            case Fault.ERROR_AFTER_POST:
                return Response("Internal Server Error", 500)
            case Fault.QUEUED:
                return Response(_QUEUED, mimetype="text/html")
            case Fault.CUT | Fault.LATE_CUT:
                return Response(_cut_short(), headers={"Content-Length": "5000"}, mimetype="text/html")
        return response


def _is_send(request):
    return request.method == "POST" and request.path == "/post"


def _cut_short():
    yield b"<!DOCTYPE html>"
    # cheroot takes this for a client that has left, and closes the connection without a word.
    raise ConnectionResetError(errno.ECONNRESET, "cut on purpose")
