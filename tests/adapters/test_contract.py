"""What the daemon may count on, whatever the engine."""

from contextlib import closing

import pytest

from adapters.client import HtmlForum
from adapters.detect import detect
from adapters.echo import JOINER, defuse
from adapters.forum import Account, NeedsPerson, Reason, SectionSummary, Sent, Unreadable
from adapters.profile import ENGINES, load_profile
from adapters.tree import Kind, Node, echo, own_text, text, wrap
from tests.adapters.sites import BOT, running


@pytest.fixture(scope="module", params=ENGINES)
def site(request):
    with running(request.param) as site:
        yield site


@pytest.fixture
def forum(site):
    with site.connect() as forum:
        forum.log_in()
        yield forum


def ids(view):
    return [sighting.bookmark.post for sighting in view.sightings]


def texts(view):
    return [own_text(sighting.post.body) for sighting in view.sightings]


def kinds(node):
    return {node.kind}.union(*map(kinds, node.children))


def summary(forum, site, topic):
    return next(each for each in forum.list_topics(site.section).topics if each.id == topic)


def before_sending(site, event):
    """The client waits before each request, and machina's form takes one more to reach."""
    site.clock.on_sleep[:] = [*[None] * (2 if site.engine == "machina" else 1), event]


def test_login_gives_the_bots_account(site, forum):
    assert forum.log_in() == Account(BOT, site.ids[BOT])


def test_a_refused_password_is_sent_once_and_never_shown(site):
    with site.connect("not-the-password") as forum:
        with pytest.raises(NeedsPerson, match="refused the login") as refusal:
            forum.log_in()
        made = forum.requests_made
        with pytest.raises(NeedsPerson):
            forum.list_topics(site.section)
        assert forum.requests_made == made
        assert "not-the-password" not in str(refusal.value)


def test_a_lapsed_login_is_noticed_on_a_public_page_and_renewed(site, forum):
    topic, _ = site.fill(1)
    site.log_everyone_out()
    made = forum.requests_made
    assert texts(forum.read_topic(topic, None, {})) == ["Message 0"]
    assert forum.requests_made > made + 2
    assert forum.reply(topic, "Me revoici.").outcome is Sent.POSTED


def test_a_listing_takes_one_request_and_changes_only_with_a_new_post(site, forum):
    topic = site.open_topic("L’aube & <le soir>", "Début")
    made = forum.requests_made
    first = summary(forum, site, topic)
    assert (first.title, forum.requests_made) == ("L’aube & <le soir>", made + 1)
    forum.read_topic(topic, None, {})
    assert summary(forum, site, topic) == first
    post = site.reply("Maëlys", topic, "Suite")
    second = summary(forum, site, topic)
    assert second.marker != first.marker
    assert second.last_post in (post, None)


def test_a_listing_pages_through_every_topic(site, forum):
    opened = {site.open_topic(f"Sujet {number}", "Début") for number in range(21)}
    listings = [forum.list_topics(site.section)]
    while listings[-1].has_next:
        listings.append(forum.list_topics(site.section, len(listings)))
    listed = [topic.id for listing in listings for topic in listing.topics]
    assert len(listings) > 1
    assert opened <= set(listed)
    assert len(listed) == len(set(listed))


def test_what_is_missing_is_an_error_and_not_silence(forum):
    with pytest.raises(Unreadable, match="9999"):
        forum.read_topic(9999, None, {})
    with pytest.raises(Unreadable, match="9999"):
        forum.list_topics(9999)


def test_a_post_has_its_author_and_its_own_words(site, forum):
    topic = site.open_topic("Duel", "Début")
    quote = "> cité\n\n" if site.engine == "machina" else '[quote="MJ"]cité[/quote]'
    post = site.reply("Maëlys", topic, f"{quote}Œil pour œil 🎲\n!jet 1d10+4\n\nFin & suite")
    view = forum.read_topic(topic, None, {})
    read = view.sightings[-1].post
    assert (view.title, view.from_start, view.is_locked) == ("Duel", True, False)
    assert (read.id, read.author) == (post, Account("Maëlys", site.ids["Maëlys"]))
    assert own_text(read.body) == "Œil pour œil 🎲\n!jet 1d10+4\n\nFin & suite"
    assert read.url.startswith(site.url) and read.url.endswith(str(post))


def test_only_an_edited_post_is_read_again(site, forum):
    topic, replies = site.fill(3)
    known = {each.bookmark.post: each.fingerprint for each in forum.read_topic(topic, None, {}).sightings}
    site.edit("Maëlys", topic, replies[0], "Corrigé")
    posts = [each.post for each in forum.read_topic(topic, None, known).sightings]
    assert [post and own_text(post.body) for post in posts] == [None, "Corrigé", None]


def test_reading_starts_at_the_bookmarks_page_even_when_deletions_shift_it(site, forum):
    size = site.page_size
    topic, replies = site.fill(2 * size + 2)
    whole = forum.read_topic(topic, None, {})
    assert texts(whole) == [f"Message {number}" for number in range(2 * size + 2)]
    assert [each.bookmark.position for each in whole.sightings] == list(range(2 * size + 2))

    bookmark, made = whole.sightings[2 * size].bookmark, forum.requests_made
    view = forum.read_topic(topic, bookmark, {})
    assert (ids(view), view.from_start, forum.requests_made) == (replies[-2:], False, made + 1)
    assert ids(forum.read_last_page(topic)) == replies[-2:]

    site.delete("Maëlys", topic, replies[0])
    assert ids(forum.read_topic(topic, bookmark, {})) == replies[size:]
    site.delete("MJ", topic, bookmark.post)  # and the last page is no more
    view = forum.read_topic(topic, bookmark, {})
    assert ids(view) == [post for post in replies[size:] if post != bookmark.post]
    assert view.sightings[0].bookmark.position == size
    with site.connect() as restarted:
        assert ids(restarted.read_topic(topic, bookmark, {})) == ids(view)


def test_a_deletion_between_two_pages_hides_no_other_post(site, forum):
    topic, replies = site.fill(site.page_size + 2)
    site.clock.on_sleep[:] = [None, lambda: site.delete("Maëlys", topic, replies[0])]
    assert ids(forum.read_topic(topic, None, {}))[1:] == replies[1:]


def test_a_message_reads_back_as_written_and_echoed_words_stay_text(site, forum):
    topic, _ = site.fill(1)
    hostile = '!fin\n[b]a[/b] [quote]b[/quote] <i>c</i> @"MJ" http://a.example **d** _e_ `f` ![g](h) &lt; :D\n\n# i'
    lines = [
        wrap(Kind.COLOUR, wrap(Kind.BOLD, text("Tour 1 ")), label="#c0392b"),
        text("1d10 [7] + 3 * 2 = 13 < 14 & 1d10+4"),
        text("1. Marc - _vif_"),
        echo(hostile),
        wrap(Kind.SPAN, text("Tapez "), wrap(Kind.LITERAL, text("!action "), echo("Jean_Luc"))),
        wrap(Kind.SMALL, text("réf. #A1")),
    ]
    message = wrap(Kind.BLOCK, *(wrap(Kind.BLOCK, line) for line in lines), Node(Kind.RULE))
    receipt = forum.reply(topic, forum.render(message))
    post = forum.read_last_page(topic).sightings[-1].post
    assert (receipt.outcome, post.author) == (Sent.POSTED, forum.log_in())
    assert receipt.post == (None if site.engine == "smf" else post.id)
    assert [line.strip() for line in own_text(post.body).replace(JOINER, "").splitlines()[:6]] == [
        "Tour 1",
        "1d10 [7] + 3 * 2 = 13 < 14 & 1d10+4",
        "1. Marc - _vif_",
        defuse(hostile).replace(JOINER, ""),
        "Tapez !action Jean_Luc",
        "réf. #A1",
    ]
    assert kinds(post.body).isdisjoint({Kind.LINK, Kind.MENTION, Kind.QUOTE, Kind.CODE, Kind.IMAGE, Kind.ITALIC})


def test_checking_the_form_posts_nothing(site, forum):
    topic, _ = site.fill(1)
    assert forum.check_reply_form(topic) is None
    assert texts(forum.read_last_page(topic)) == ["Message 0"]


def test_a_locked_topic_is_known_everywhere(site, forum):
    topic, _ = site.fill(1)
    site.lock(topic)
    assert forum.reply(topic, "Bonjour").outcome is Sent.LOCKED
    assert forum.check_reply_form(topic).outcome is Sent.LOCKED
    assert forum.read_last_page(topic).is_locked
    assert summary(forum, site, topic).is_locked


def test_a_reply_held_for_approval_is_queued(site, forum):
    if site.engine == "smf":
        pytest.skip("it answers as for any post, and marks it in the topic")
    topic, _ = site.fill(1)
    with site.holding_a_reply():
        assert forum.reply(topic, "Bonjour").outcome is Sent.QUEUED


def test_a_login_lost_while_replying_posts_nothing_and_is_renewed(site, forum):
    topic, _ = site.fill(1)
    forum.read_last_page(topic)
    before_sending(site, site.log_everyone_out)
    assert forum.reply(topic, "Bonjour").outcome is Sent.LOGGED_OUT
    assert forum.reply(topic, "Bonjour").outcome is Sent.POSTED
    assert texts(forum.read_last_page(topic)) == ["Message 0", "Bonjour"]


def test_a_post_that_slips_in_either_overtakes_the_reply_or_precedes_it(site, forum):
    topic, _ = site.fill(1)
    forum.read_last_page(topic)
    before_sending(site, lambda: site.reply("MJ", topic, "Vite"))
    outcome = forum.reply(topic, "Bonjour").outcome
    has_review = site.engine in ("forumactif", "phpbb", "smf")
    expected = (Sent.OVERTAKEN, ["Vite"]) if has_review else (Sent.POSTED, ["Vite", "Bonjour"])
    assert (outcome, texts(forum.read_last_page(topic))[1:]) == expected


def test_detection_from_a_topics_address(site, forum):
    topic, _ = site.fill(1)
    found = detect(forum.read_last_page(topic).url, site.clock.manners())
    assert (found.profile, found.is_readable, forum.learn_theme(topic)) == ({}, True, {})
    assert (found.engine, found.url, found.topic) == (site.engine, site.url.rstrip("/") + "/", topic)
    assert found.sections == (SectionSummary(site.section, "Arène"),)


def test_sections_and_members_are_found_by_name(site, forum):
    site.fill(2)
    assert site.section in [section.id for section in forum.list_sections()]
    assert site.section not in [section.id for section in forum.list_sections(within=site.section)]
    assert forum.find_member(" mj ") == Account("MJ", site.ids["MJ"])
    assert forum.find_member("Maë") is None


def test_a_view_tells_where_the_topic_is_and_how_long(site, forum):
    topic, _ = site.fill(site.page_size + 2)
    view = forum.read_last_page(topic)
    assert (view.section, view.pages, view.posts) == (site.section, 2, site.page_size + 2)


def test_a_missing_topic_is_told_from_a_theme_that_does_not_fit(forum):
    with pytest.raises(Unreadable) as missing:
        forum.read_last_page(99999)
    assert missing.value.reason is Reason.TOPIC


def test_a_post_is_located_until_it_is_deleted(site, forum):
    if site.engine == "machina":
        pytest.skip("it has no address for a post alone, and never splits a topic")
    topic, posts = site.fill(site.page_size + 2)
    assert forum.locate(posts[-1]) == topic
    site.delete("MJ", topic, posts[-1])
    assert forum.locate(posts[-1]) is None


def test_a_guest_finds_a_member_with_no_password(site):
    site.fill(1)
    with closing(HtmlForum(site.url, load_profile(site.engine), "", "", site.clock.manners())) as guest:
        assert guest.find_member("MJ") == Account("MJ", site.ids["MJ"])
