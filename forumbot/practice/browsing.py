"""The index, the sections and the topics."""

from flask import Blueprint, jsonify, redirect, render_template, request
from werkzeug import Response

from forumbot.practice.addresses import Pager, address, page_start, permalink
from forumbot.practice.records import Refusal
from forumbot.practice.visit import board, number, open_section, open_topic, visitor

routes = Blueprint("browsing", __name__)


@routes.get("/")
@routes.get("/forum")
def index() -> str:
    sections = [section for section in board().sections() if section.is_open_to(visitor())]
    return render_template("index.html", sections=[(section, board().topics(section.id)) for section in sections])


@routes.get("/f<int:section_id>-<slug:_slug>")
@routes.get("/f<int:section_id>p<int:start>-<slug:_slug>")
def section_page(section_id: int, _slug: str, start: int = 0) -> str:
    section = open_section(section_id)
    topics = board().topics(section_id)
    pager = Pager(section, start, board().topics_per_page, len(topics))
    return render_template("section.html", section=section, topics=topics[start : start + pager.size], pager=pager)


@routes.get("/t<int:topic_id>-<slug:_slug>")
@routes.get("/t<int:topic_id>p<int:start>-<slug:_slug>")
def topic_page(topic_id: int, _slug: str, start: int = 0) -> str:
    topic = open_topic(topic_id)
    pager = Pager(topic, start, board().page_size, len(topic.posts))
    posts = topic.posts[start : start + pager.size]
    if not posts:
        raise Refusal("past_the_end")
    return render_template(
        "topic.html", section=board().section(topic.section_id), topic=topic, posts=posts, pager=pager
    )


@routes.get("/viewtopic")
def find_page() -> Response:
    if number("p"):
        post = board().post(number("p"))
        return redirect(permalink(open_topic(post.topic_id), post, board().page_size))
    topic = open_topic(number("t"))
    if request.args.get("view") == "newest":
        return redirect(address(topic, page_start(topic, topic.posts[-1], board().page_size)))
    return redirect(address(topic, number("start")))


@routes.get("/live")
def live_posts() -> Response:
    """What an open page polls: the posts from its first one on, even if they now run past a page break."""
    topic = open_topic(number("t"))
    member = visitor()
    news: dict[str, object] = {"revision": topic.revision, "locked": topic.is_locked, "member": member and member.id}
    if topic.revision != number("revision"):
        posts = [post for post in topic.posts if post.id >= number("first")]
        news |= {"posts": render_template("live.html", topic=topic, posts=posts), "last": topic.last_post_id}
    return jsonify(news)
