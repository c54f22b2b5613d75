"""The `/post` forms: new topic, reply, quote, edit and delete. As on Forumactif, a refusal is a 200 page."""

from dataclasses import dataclass

from flask import Blueprint, redirect, render_template, request
from werkzeug import Response

from forumbot.practice.addresses import address, page_start
from forumbot.practice.dice import Throw
from forumbot.practice.records import Member, Post, Refusal, Section, Topic
from forumbot.practice.visit import board, check_form_tokens, number, open_section, open_topic, require_member

routes = Blueprint("posting", __name__)


@dataclass(frozen=True, slots=True)
class Target:
    """What a form is about."""

    mode: str
    section: Section
    topic: Topic | None = None
    post: Post | None = None


@dataclass(frozen=True, slots=True)
class Draft:
    message: str = ""
    subject: str = ""
    is_signed: bool = True
    is_plain: bool = False


@routes.get("/post")
def show_form() -> str:
    target = _target(require_member())
    post = target.post
    if post is None:
        return _form(target, Draft())
    if target.mode == "delete":
        return render_template("delete.html", section=target.section, topic=target.topic, post=post)
    if target.mode == "quote":
        quote = '[quote="{}"]{}[/quote]\n'.format(post.author.name.replace('"', "'"), post.text)
        return _form(Target("reply", target.section, target.topic), Draft(quote))
    return _form(target, Draft(post.text, is_signed=post.is_signed))


@routes.post("/post")
def receive_form() -> Response | str:
    member = require_member()
    draft = Draft(
        message=request.form.get("message", "").replace("\r\n", "\n").strip(),
        subject=request.form.get("subject", ""),
        is_signed="attach_sig" in request.form,
        is_plain="disable_bbcode" in request.form,
    )
    # One step, so that no post slips in after the check of `lt`, or between a post and its dice.
    with board().mutex:
        try:
            target = _target(member)
        except Refusal as refusal:
            # There is no form left to give back, so the page shows the text for its author to copy.
            return render_template("notice.html", error=refusal.explain(board().language), unsent=draft.message)
        if target.mode == "delete" and target.topic and target.post:
            return _delete(target.section, target.topic, target.post)
        try:
            return _send(target, member, draft)
        except Refusal as refusal:
            return _form(target, draft, error=refusal.explain(board().language))


@routes.post("/modcp")
def lock_topic() -> Response:
    if not require_member().is_staff:
        raise Refusal("staff_only")
    check_form_tokens()
    topic = open_topic(number("t"))
    board().lock(topic.id, request.form.get("mode") == "lock")
    return redirect(address(topic))


def _target(member: Member) -> Target:
    mode = request.values.get("mode", "")
    if mode == "newtopic":
        return Target(mode, open_section(number("f")))
    if mode not in ("reply", "quote", "editpost", "delete"):
        raise Refusal("not_found")
    post = None if mode == "reply" else board().post(number("p"))
    topic = board().unlocked_topic(open_topic(post.topic_id if post else number("t")).id)
    if post and mode != "quote" and not post.is_editable_by(member):
        raise Refusal("not_yours")
    return Target(mode, board().section(topic.section_id), topic, post)


def _send(target: Target, member: Member, draft: Draft) -> str:
    check_form_tokens()
    if "post" not in request.form or "preview" in request.form:
        return _form(target, draft, preview=board().read_message(draft.message, is_plain=draft.is_plain))
    options = {"is_signed": draft.is_signed, "is_plain": draft.is_plain}
    if target.post and target.mode == "editpost":
        return _success(board().edit(target.post.id, draft.message, **options))
    if target.topic and "lt" in request.form and number("lt") < target.topic.last_post_id:
        return _form(target, draft, missed=[post for post in target.topic.posts if post.id > number("lt")])
    board().check_flood(member)
    die = request.form.get("post_dice_0")
    throw = Throw(die, number("nb_rolls_0")) if die else None
    if target.topic and throw and not draft.message:
        return _success(board().roll_dice(target.topic.id, member, throw))
    if target.topic:
        post = board().reply(target.topic.id, member, draft.message, **options)
    else:
        post = board().open_topic(target.section.id, member, draft.subject, draft.message, **options).posts[0]
    if throw:
        board().roll_dice(post.topic_id, member, throw)
    return _success(post)


def _delete(section: Section, topic: Topic, post: Post) -> Response:
    check_form_tokens()
    board().delete(post.id)
    others = [other for other in topic.posts if other is not post]
    if not others:
        return redirect(address(section))
    previous = others[max(topic.posts.index(post) - 1, 0)]
    return redirect(f"/viewtopic?p={previous.id}")


def _form(target: Target, draft: Draft, **outcome: object) -> str:
    return render_template(
        "posting.html",
        mode=target.mode,
        section=target.section,
        topic=target.topic,
        post=target.post,
        draft=draft,
        **outcome,
    )


def _success(post: Post) -> str:
    start = page_start(board().topic(post.topic_id), post, board().page_size)
    return render_template("notice.html", onward=f"/viewtopic?t={post.topic_id}&start={start}#{post.id}")
