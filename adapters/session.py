"""Fetches pages as the bot's account, and logs in again when the login has lapsed."""

from adapters.browser import Browser, TooLarge
from adapters.document import markup_of, parse_document, resolve
from adapters.forms import fill
from adapters.forum import Account, ForumError, NeedsPerson, Reason, Unavailable, Unreadable
from adapters.manners import Manners
from adapters.mending import broken_post
from adapters.page import Page
from adapters.profile import Profile

_DENIED = (401, 403)
_MOST_LOGINS_LOST = 3
_FORGOTTEN = "The forum forgot the login at once. If this lasts, check that `url` is the address that its links use."


class Session:
    def __init__(self, url: str, profile: Profile, username: str, password: str, manners: Manners) -> None:
        self.profile = profile
        self.browser = Browser(url, manners)
        self.home = url if url.endswith("/") else f"{url}/"
        self.charset = "utf-8"
        self._username = username
        self._password = password
        self._account: Account | None = None
        self._refusal: NeedsPerson | None = None
        self._logins_lost = 0

    def address(self, path: str) -> str:
        return resolve(self.home, path)

    def log_in(self) -> Account:
        self._account = self._account or self._log_in()
        return self._account

    def forget_login(self) -> None:
        self._account = None

    def open(self, url: str) -> Page:
        """A page as the bot's account sees it, or a bare 403 or 404 that concerns this address alone."""
        if not self._username:
            return self._get(url)
        was_logged_in = self._account is not None
        self.log_in()
        page = self._get(url)
        if was_logged_in and self._has_lapsed(page):
            self.forget_login()
            self.log_in()
            page = self._get(url)
        if self._has_lapsed(page):
            self.forget_login()
            raise Unavailable(_FORGOTTEN, reason=Reason.LOGIN_LOST)
        if page.is_logged_in:
            self.charset = page.document.charset
        elif page.document.status in _DENIED:
            self._get_unless_blocked(self.home)
        elif page.document.status not in (404, 410):
            raise self._stand_in(page)
        return page

    def explain(self, page: Page, missing: str, advice: str, reason: Reason) -> ForumError:
        """The error for a page that lacks what it was opened for."""
        if page.is_maintenance:
            return self._stand_in(page)
        status = f" (HTTP {page.document.status})" if page.document.status != 200 else ""
        return Unreadable(
            f"{missing} at {page.document.url}{status}.{self.quote(page)} {advice}", reason, self.censor(page.notice)
        )

    def quote(self, page: Page) -> str:
        return f" The forum says: “{self.censor(page.notice)}”" if page.notice else ""

    def censor(self, text: str) -> str:
        return text.replace(self._password, "…") if self._password else text

    def _has_lapsed(self, page: Page) -> bool:
        if page.is_logged_in:
            return False
        return bool(page.post_ids) or ((page.is_from_board or page.has_login_form) and not page.is_maintenance)

    def _log_in(self) -> Account:
        if self._refusal:
            raise self._refusal.with_traceback(None)
        page = self._get_unless_blocked(self.address(self.profile.urls.login))
        if not page.is_logged_in:
            page = self._send_password(page)
        return Account(self._username, page.account_id)

    def _send_password(self, page: Page) -> Page:
        login = self.profile.login
        form = page.form_with(login.password)
        if form is None:
            if page.document.status == 404:
                raise NeedsPerson(
                    f"There is no login page at {page.document.url}. Check `url` and `engine`.", Reason.NO_LOGIN_PAGE
                )
            raise self._stand_in(page)
        if page.has(self.profile.board.captcha):
            raise self._refuse(page, "asks for a captcha", "Log in once with a browser", Reason.CAPTCHA)
        submission = fill(page, form, login, {login.username: self._username, login.password: self._password})
        answer = Page(self.browser.post(submission, login.delay), self.profile)
        if answer.is_logged_in:
            return answer
        if answer.has(self.profile.board.captcha):
            raise self._refuse(
                answer, "asks for a captcha", "Check the password, log in once with a browser", Reason.CAPTCHA
            )
        if answer.document.status in _DENIED:
            raise self._refuse(
                answer, f"denied the login (HTTP {answer.document.status})", "Ask its administrator", Reason.BLOCKED
            )
        if answer.is_maintenance:
            raise self._stand_in(answer)
        return self._confirm(answer)

    def _confirm(self, answer: Page) -> Page:
        """Success often comes with no login marker, so the home page decides what the answer leaves open."""
        is_open = not answer.leads_to_login and (answer.onward_address or not (answer.error or answer.has_login_form))
        if is_open:
            home = self._get_unless_blocked(self.home)
            if home.is_logged_in:
                self._logins_lost = 0
                return home
            if not home.is_from_board or home.is_maintenance:
                raise self._stand_in(home)
            if answer.document.redirect:  # accepted, it seems, and lost straight after
                self._logins_lost += 1
                if self._logins_lost < _MOST_LOGINS_LOST:
                    raise Unavailable(_FORGOTTEN, reason=Reason.LOGIN_LOST)
            elif not answer.is_from_board:
                raise self._stand_in(answer)
        raise self._refuse(
            answer, f"refused the login of {self._username}", "Check the name and the password", Reason.PASSWORD
        )

    def _refuse(self, page: Page, what: str, advice: str, reason: Reason) -> NeedsPerson:
        """Remembered, because a few more tries would lock the account."""
        self._refusal = NeedsPerson(f"The forum {what}.{self.quote(page)} {advice}.", reason, self.censor(page.notice))
        return self._refusal

    def _stand_in(self, page: Page) -> Unavailable:
        return Unavailable(
            f"The forum served a maintenance page or an unknown one at {page.document.url}.{self.quote(page)} "
            "If this lasts, check `url` and `engine`.",
            reason=Reason.MAINTENANCE,
            said=self.censor(page.notice),
        )

    def _get(self, url: str) -> Page:
        try:
            return Page(self.browser.get(url), self.profile)
        except TooLarge as error:
            start = Page(parse_document(error.start), self.profile)
            if not start.bodies:
                raise
            longest = max(start.bodies, key=lambda post: len(markup_of(start.bodies[post])))
            raise broken_post(start.post_ids[longest], "is the longest on a page that is too large") from None

    def _get_unless_blocked(self, url: str) -> Page:
        page = self._get(url)
        if page.document.status in _DENIED and not page.is_from_board:
            raise NeedsPerson(
                f"The forum blocks the bot (HTTP {page.document.status}). Ask its administrator or its host "
                "to allow the bot's address and user agent.",
                Reason.BLOCKED,
            )
        return page
