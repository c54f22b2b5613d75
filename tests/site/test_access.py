import httpx
import pytest

from forumbot.settings.config import SiteSettings
from forumbot.site import serve_site
from forumbot.site.app import COOKIE
from tests.site.forum import TOKEN, crawl


def test_the_token_opens_the_flags_until_logging_out(forum):
    client = forum.visitor()
    assert client.get("/fr/flags.html").status_code == 403
    cookie = client.post("/fr/login.html", data={"token": f" {TOKEN} "}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "jeton" not in cookie
    page = client.get("/en/flags.html")
    assert (page.status_code, page.headers["Cache-Control"]) == (200, "no-store")
    client.post("/fr/logout")
    assert client.get("/fr/flags.html").status_code == 403


@pytest.mark.parametrize("offered", ["", "faux", TOKEN[:-1], TOKEN + "é"])
def test_a_wrong_token_is_refused_and_not_echoed(forum, offered):
    answer = forum.visitor().post("/fr/login.html", data={"token": offered})
    assert answer.status_code == 403
    assert "Set-Cookie" not in answer.headers and "faux" not in answer.text


def test_a_token_in_the_address_opens_nothing(forum):
    assert forum.visitor().get("/fr/flags.html", query_string={"token": TOKEN}).status_code == 403
    assert forum.visitor().post("/fr/login.html", query_string={"token": TOKEN}).status_code == 403


@pytest.mark.parametrize(("token", "status"), [("un autre jeton, aussi long", 403), (None, 404)])
def test_changing_or_removing_the_token_logs_everyone_out(forum, token, status):
    client = forum.visitor(token)
    client.set_cookie(COOKIE, forum.moderator().get_cookie(COOKIE).value)
    assert client.get("/fr/flags.html").status_code == status


def test_with_no_token_there_is_no_way_in(forum):
    client = forum.visitor(None)
    assert not [path for path in crawl(client) if "login" in path]
    assert client.post("/fr/login.html", data={"token": ""}).status_code == 405


def test_the_cookie_is_secure_on_https(forum):
    answer = forum.visitor().post("/fr/login.html", data={"token": TOKEN}, headers={"Origin": "https://jets.example"})
    assert "Secure" in answer.headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("listens_on", "host", "status"),
    [
        ("127.0.0.1", "localhost:8080", 200),
        ("127.0.0.1", "[::1]:8080", 200),
        ("127.0.0.1", "ailleurs.example", 400),
        ("127.0.0.1", "192.0.2.7", 400),
        ("Jets.example", "jets.example:8080", 200),
        ("0.0.0.0", "192.0.2.7:8080", 200),
        ("0.0.0.0", "ailleurs.example", 400),
    ],
)
def test_it_answers_only_to_its_own_names(forum, listens_on, host, status):
    forum.config = forum.config.model_copy(update={"site": SiteSettings(host=listens_on)})
    assert forum.visitor().get("/fr/index.html", headers={"Host": host}).status_code == status


def test_another_sites_form_is_refused(forum):
    assert forum.moderator().post("/fr/logout", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_it_is_served_with_the_configured_token_and_never_writes(forum, monkeypatch):
    forum.duel()
    monkeypatch.setenv("FORUMBOT_MODERATOR_TOKEN", TOKEN)
    version = forum.ledger.db.execute("PRAGMA data_version").fetchone()
    with serve_site(forum.config) as url, httpx.Client(base_url=url, follow_redirects=True, trust_env=False) as client:
        assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
        assert "Vue de modération" in client.post("/fr/login.html", data={"token": TOKEN}).text
    assert forum.ledger.db.execute("PRAGMA data_version").fetchone() == version


def test_a_missing_ledger_gets_a_page_that_does_not_name_it(forum, tmp_path):
    forum.config = forum.config.model_copy(update={"database": tmp_path / "absent.db"})
    answer = forum.visitor().get("/fr/index.html")
    assert answer.status_code == 503
    assert "absent.db" not in answer.text and not (tmp_path / "absent.db").exists()
