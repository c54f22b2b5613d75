import hmac

from forumbot.site.app import COOKIE, create_app
from forumbot.web.gate import GUESSES, WINDOW_SECONDS
from tests.site.forum import TOKEN


def log_in(client, token, address="127.0.0.1"):
    return client.post("/fr/login.html", data={"token": token}, environ_base={"REMOTE_ADDR": address}).status_code


def flags_with_pass_for(app, token):
    client = app.test_client()
    client.set_cookie(COOKIE, hmac.new(token.encode(), COOKIE.encode(), "sha256").hexdigest())
    return client.get("/fr/flags.html").status_code


def test_guessing_locks_out_the_guesser_alone_and_for_a_while(forum):
    app = create_app(forum.config, TOKEN, lambda: forum.now)
    moderator, guesser = app.test_client(), app.test_client()
    assert log_in(moderator, TOKEN) == 303
    assert {log_in(guesser, f"essai {number}") for number in range(GUESSES)} == {403}
    assert log_in(guesser, TOKEN) == 429
    assert moderator.get("/fr/flags.html").status_code == 200
    assert log_in(app.test_client(), TOKEN, "127.0.0.2") == 303
    forum.now += WINDOW_SECONDS
    assert log_in(guesser, TOKEN) == 303


def test_guesses_in_the_cookie_count_too_but_a_stale_cookie_counts_once(forum):
    app = create_app(forum.config, TOKEN, lambda: forum.now)
    assert {flags_with_pass_for(app, "l’ancien jeton") for _ in range(GUESSES + 1)} == {403}
    assert flags_with_pass_for(app, TOKEN) == 200
    assert {flags_with_pass_for(app, f"essai {number}") for number in range(GUESSES)} == {403}
    assert flags_with_pass_for(app, TOKEN) == 403
