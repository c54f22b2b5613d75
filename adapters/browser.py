"""HTTP as a good guest: one origin, one request at a time, spaced, and bounded in size and time."""

import threading
import zlib
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar
from urllib.parse import urlsplit

import httpx

from adapters.dates import read_date
from adapters.document import Document, parse_document, resolve
from adapters.forum import NeedsPerson, Reason, Unavailable
from adapters.manners import Manners

_MOST_REDIRECTS = 5
_LONGEST_WAIT = 24 * 3600.0
_WAIT_WHEN_UNSAID = 60.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Elsewhere(NeedsPerson):
    """The forum pointed to another site, where nothing was sent."""

    def __init__(self, address: str) -> None:
        site = _origin(address) or "an invalid address"
        super().__init__(
            f"The forum points to {site}, which is not its configured address, so nothing was sent there. "
            "If the forum has moved, change `url` in the configuration.",
            Reason.ELSEWHERE,
        )
        self.address = address


class TooLarge(Unavailable):
    def __init__(self, limit: int, start: bytes) -> None:
        super().__init__(f"The forum sent a page of over {limit} bytes, which was not read.", reason=Reason.INCOMPLETE)
        self.start = start


class NotSent(Unavailable):
    """The request certainly had no effect."""


class Throttled(NotSent):
    """The forum asked for a pause."""

    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message, retry_after, Reason.THROTTLED)


@dataclass(frozen=True, slots=True)
class Submission:
    url: str
    content: bytes
    referer: str

    def __repr__(self) -> str:
        return f"Submission({self.url})"  # the content may hold a password


class Browser:
    def __init__(self, url: str, manners: Manners) -> None:
        self._origin = _origin(url)
        if not self._origin:
            raise NeedsPerson(
                "The forum's address must look like https://example.org/, with no name or password in it.",
                Reason.ADDRESS,
            )
        self.requests_made = 0
        self._manners = manners
        self._cookies = CookieJar()
        self._http: httpx.Client | None = None
        self._turn = threading.Lock()
        self._last_request_ended: float | None = None
        self._paused_until: float | None = None

    def get(self, url: str) -> Document:
        for _ in range(_MOST_REDIRECTS + 1):
            document = self._request(url, None, delay=0)
            if not document.redirect:
                return document
            url = document.redirect
        raise Unavailable("The forum redirects in a loop. Check that it opens in a browser.")

    def post(self, submission: Submission, delay: float) -> Document:
        """Follows no redirect, so that nothing is ever sent twice and the answer cannot be lost on the way."""
        return self._request(submission.url, submission, delay)

    def refuse_other_sites(self, url: str) -> None:
        if _origin(url) != self._origin:
            raise Elsewhere(url)

    def close(self) -> None:
        if self._http:
            self._http.close()

    def _request(self, url: str, submission: Submission | None, delay: float) -> Document:
        self.refuse_other_sites(url)
        with self._turn:
            self._wait(max(delay, self._manners.spacing))
            self.requests_made += 1
            try:
                response, content = self._exchange(url, submission)
            finally:
                self._last_request_ended = self._manners.clock()
            self._raise_for_trouble(response)
        redirect = resolve(url, response.headers["location"]) if response.has_redirect_location else ""
        document = parse_document(content, url, response.status_code, response.charset_encoding, redirect)
        return replace(document, served_at=read_date(response.headers.get("date", "")))

    def _wait(self, gap: float) -> None:
        now = self._manners.clock()
        if self._paused_until is not None and now < self._paused_until:
            raise Throttled("The forum asked for a pause, which is not over.", self._paused_until - now)
        if self._last_request_ended is not None and (left := self._last_request_ended + gap - now) > 0:
            self._manners.sleep(min(left, gap))

    def _exchange(self, url: str, submission: Submission | None) -> tuple[httpx.Response, bytes]:
        http = self._client()
        method, content, headers = "GET", None, {}
        if submission:
            method, content = "POST", submission.content
            headers = {
                "Content-Type": "application/x-www-form-urlencoded",
                "Referer": str(httpx.URL(submission.referer)),
            }
        # httpx limits each read only, so a server that sends a byte now and then would hold the bot for ever.
        watchdog = threading.Timer(self._manners.time_limit, http.close)
        watchdog.daemon = True
        watchdog.start()
        try:
            with http.stream(method, url, content=content, headers=headers) as response:
                return response, self._read(response)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise NotSent(f"Cannot connect to {self._origin} ({error}). Check the address and the network.") from None
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error, ValueError) as error:
            if http.is_closed or isinstance(error, httpx.TimeoutException):
                raise Unavailable(f"The forum took over {self._manners.time_limit:g} s to answer.") from None
            raise Unavailable(f"The forum's answer broke off or was malformed ({type(error).__name__}).") from None
        finally:
            watchdog.cancel()

    def _client(self) -> httpx.Client:
        if self._http is None or self._http.is_closed:
            self._http = httpx.Client(
                cookies=self._cookies,
                headers={b"User-Agent": self._manners.user_agent.encode(), b"Accept-Encoding": b"gzip"},
                timeout=self._manners.time_limit,
                trust_env=httpx.URL(self._origin).host not in _LOOPBACK,
            )
        return self._http

    def _read(self, response: httpx.Response) -> bytes:
        """Unpacks by hand, since a small answer can unpack to gigabytes."""
        limit = self._manners.size_limit
        is_packed = response.headers.get("content-encoding", "").lower() == "gzip"
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
        content = bytearray()
        for chunk in response.iter_raw():
            content += unpacker.decompress(chunk, limit + 1 - len(content)) if is_packed else chunk
            if max(len(content), response.num_bytes_downloaded) > limit:
                raise TooLarge(limit, bytes(content))
        return bytes(content)

    def _raise_for_trouble(self, response: httpx.Response) -> None:
        status = response.status_code
        if response.headers.get("cf-mitigated") == "challenge":
            raise NeedsPerson(
                "The forum's host wants a browser check. Ask the administrator to let the bot through.", Reason.BLOCKED
            )
        if status not in (408, 429) and status < 500:
            return
        wait = _retry_after(response.headers)
        if wait:
            self._paused_until = self._manners.clock() + wait
        if status == 429:
            raise Throttled(
                "The forum asks for fewer requests (HTTP 429).", _WAIT_WHEN_UNSAID if wait is None else wait
            )
        raise Unavailable(f"The forum is in trouble or under maintenance (HTTP {status}).", wait)


def _origin(address: str) -> str:
    """Scheme, host and port; or "" for what is no plain web address."""
    try:
        url = httpx.URL(address)
        is_plain = url.scheme in ("http", "https") and urlsplit(address).hostname and not url.userinfo
    except (httpx.InvalidURL, ValueError):
        return ""
    return f"{url.scheme}://{url.netloc.decode()}" if is_plain else ""


def _retry_after(headers: httpx.Headers) -> float | None:
    value = headers.get("retry-after", "").strip()
    try:
        if value.isdecimal():
            return min(float(value), _LONGEST_WAIT)
        # A date is compared with the server's own clock, which may differ from ours.
        wait = parsedate_to_datetime(value) - parsedate_to_datetime(headers.get("date", ""))
    except (ValueError, TypeError, OverflowError):
        return None
    return min(max(wait.total_seconds(), 0), _LONGEST_WAIT)
