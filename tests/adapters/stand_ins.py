"""Small servers that behave as phpBB, MyBB and SMF were seen to, with the practice forum's board as their store."""

import time
from html import escape
from urllib.parse import unquote

from flask import Flask, make_response, redirect, request

from forumbot.practice import Refusal
from forumbot.practice.markup import to_html


class StandIn:
    login_fields = ("username", "password")

    def __init__(self, board):
        self.board = board
        self.holds_replies = False
        self.app = Flask(__name__)
        self.app.add_url_rule("/", "home", self.home)
        for script, view in self.scripts().items():
            self.app.add_url_rule(f"/{script}.php", script, view, methods=["GET", "POST"])
        self.app.register_error_handler(Refusal, lambda _: self.missing())

    @property
    def member(self):
        return self.board.session_member(request.cookies.get("session", ""))

    def home(self):
        return self.page("".join(self.section_link(section) for section in self.board.sections()))

    def log_in(self, success):
        self.last_login = request.form
        name, password = (request.form[field] for field in self.login_fields)
        member = self.board.member_named(name)
        if not member or member.password != password:
            return self.login_form("Wrong password.")
        response = make_response(success)
        response.set_cookie("session", self.board.open_session(member))
        return response

    def memberlist(self):
        return self.members_like(request.args["username"])

    def members_like(self, name):
        found = [one for one in self.board.members() if name.lower() in one.name.lower()]
        return self.page("".join(f'<a href="{self.profile}{one.id}">{escape(one.name)}</a>' for one in found))

    def asked_topic(self, topic_key, post_key):
        """With the place of the post that was asked for, if one was."""
        if post_key not in request.args:
            return self.board.topic(request.args.get(topic_key, 0, int)), None
        post = self.board.post(request.args.get(post_key, 0, int))
        topic = self.board.topic(post.topic_id)
        return topic, topic.posts.index(post)

    def body(self, post):
        return to_html(post.body, board=self.board)

    def publish(self, topic):
        """Gives the post, or None if it is held for approval."""
        post = self.board.reply(topic.id, self.member, request.form["message"])
        if self.holds_replies:
            self.board.hide(post.id)
            return None
        return post


class PhpBB(StandIn):
    profile = "./memberlist.php?mode=viewprofile&amp;u="
    forbids_images = False
    clock = staticmethod(time.monotonic)

    def scripts(self):
        return {
            "ucp": self.ucp,
            "viewforum": self.viewforum,
            "viewtopic": self.viewtopic,
            "posting": self.posting,
            "memberlist": self.memberlist,
        }

    def page(self, content, head=""):
        member = self.member
        account = member and (
            f'<li id="username_logged_in"><a href="./memberlist.php?mode=viewprofile&amp;u={member.id}">Profile</a>'
            '<a href="./ucp.php?mode=logout&amp;sid=5ec2e7">Logout</a></li>'
        )
        return f'<html><head>{head}</head><body id="phpbb"><ul>{account or ""}</ul>{content}</body></html>'

    def notice(self, words, head=""):
        return self.page(f'<div id="message"><p>{words}</p></div>', head)

    def missing(self):
        return self.notice("Nothing of the kind exists."), 404

    def section_link(self, section):
        return f'<a class="forumtitle" href="./viewforum.php?f={section.id}&amp;sid=5ec2e7">{section.title}</a>'

    def form(self, action, fields, error):
        complaint = f'<p class="error">{error}</p>' if error else ""
        stamp = f'<input type="hidden" name="creation_time" value="{self.clock()}">'
        return self.page(f'<form method="post" action="./{action}&amp;sid=5ec2e7">{complaint}{stamp}{fields}</form>')

    def is_hasty(self):
        return self.clock() - float(request.form["creation_time"]) < 1

    def login_form(self, error=""):
        fields = '<input name="username"><input type="password" name="password"><input type="submit" name="login">'
        fields += '<input type="checkbox" name="autologin" checked>'
        return self.form("ucp.php?mode=login", fields, error)

    def ucp(self):
        if "login" not in request.form:
            return self.login_form()
        return self.login_form("Invalid form.") if self.is_hasty() else self.log_in(redirect("/?sid=5ec2e7"))

    def cut(self, items, size, address, place=None):
        """Past the end, the last page is served."""
        starts = range(0, max(len(items), 1), size)
        start = min(request.args.get("start", (place or 0) // size * size, int), starts[-1])
        links = "".join(f'<a href="./{address}&amp;start={other}">…</a>' for other in starts)
        return items[start : start + size], f'<ul class="pagination"><li class="active">{start // size + 1}</ul>{links}'

    def viewforum(self):
        section = self.board.section(request.args.get("f", 0, int))
        topics, links = self.cut(
            self.board.topics(section.id), self.board.topics_per_page, f"viewforum.php?f={section.id}"
        )
        rows = "".join(
            f'<li class="row"><dl class="topic_read{"_locked" * topic.is_locked}">'
            f'<dt><a class="topictitle" href="./viewtopic.php?t={topic.id}">{escape(topic.title)}</a></dt>'
            f'<dd class="lastpost"><a href="./viewtopic.php?p={topic.last_post_id}#p{topic.last_post_id}">»</a></dd>'
            "</dl></li>"
            for topic in topics
        )
        return self.page(f'<h2 class="forum-title">{section.title}</h2>{links}<ul>{rows}</ul>')

    def viewtopic(self):
        topic, place = self.asked_topic("t", "p")
        posts, links = self.cut(topic.posts, self.board.page_size, f"viewtopic.php?t={topic.id}", place)
        path = f'<ul class="breadcrumbs">{self.section_link(self.board.section(topic.section_id))}</ul>'
        icon = "fa-lock" if topic.is_locked else "fa-reply"
        bar = f'<div class="action-bar"><a href="./posting.php?mode=reply"><i class="{icon}"></i></a>{links}</div>'
        shown = "".join(
            f'<div class="post" id="p{post.id}"><dl class="postprofile"><dt><a class="username" '
            f'href="./memberlist.php?mode=viewprofile&amp;u={post.author.id}">{escape(post.author.name)}</a></dt></dl>'
            f'<div class="content">{self.body(post)}</div><div class="signature">Signature</div></div>'
            for post in posts
        )
        return self.page(f'{path}<h2 class="topic-title">{escape(topic.title)}</h2>{bar}{shown}')

    def reply_form(self, topic, error=""):
        fields = (
            f'<textarea name="message">{escape(request.form.get("message", ""))}</textarea>'
            f'<input type="hidden" name="topic_cur_post_id" value="{topic.last_post_id}">'
            '<input type="submit" name="preview" value="Preview"><input type="submit" name="post" value="Submit">'
        )
        return self.form(f"posting.php?mode=reply&amp;t={topic.id}", fields, error)

    def posting(self):
        topic = self.board.topic(request.args.get("t", 0, int))
        if not self.member:
            return self.login_form()
        if topic.is_locked:
            return self.notice("This topic is locked.")
        is_submitted = "post" in request.form and "preview" not in request.form
        if not is_submitted or request.form["topic_cur_post_id"] != str(topic.last_post_id):
            return self.reply_form(topic)
        if self.is_hasty():
            return self.reply_form(topic, "Invalid form.")
        if self.forbids_images and "[img" in request.form["message"]:
            return self.reply_form(topic, "Kielletty: [img].")
        try:
            self.board.check_flood(self.member)
            post = self.publish(topic)
        except Refusal as refusal:
            # In a language that the profile has no words for.
            words = {"flood": "Odota hetki.", "too_long": f"Enintään {self.board.max_bytes} merkkiä."}
            return self.reply_form(topic, words[refusal.reason])
        if post is None:
            return self.notice("Odottaa.", f'<meta http-equiv="refresh" content="10; url=viewtopic.php?t={topic.id}">')
        return redirect(f"/viewtopic.php?p={post.id}#p{post.id}")


class MyBB(StandIn):
    profile = "member.php?action=profile&amp;uid="

    def scripts(self):
        return {
            "member": self.member_page,
            "memberlist": self.memberlist,
            "forumdisplay": self.forumdisplay,
            "showthread": self.showthread,
            "newreply": self.newreply,
        }

    def bare_page(self, content, head=""):
        return f'<html><head><script>var my_post_key = "k";</script>{head}</head><body>{content}</body></html>'

    def page(self, content, title=""):
        member = self.member
        account = member and (
            f'<span class="welcome"><a href="member.php?action=profile&amp;uid={member.id}">Me</a>'
            '<a href="member.php?action=logout">Log out</a></span>'
        )
        quick_login = '<form><input name="quick_username"><input type="password" name="quick_password"></form>'
        return self.bare_page(f'{account or quick_login}<div id="content">{content}</div>', f"<title>{title}</title>")

    def notice(self, words):
        return self.page(
            f'<table class="tborder"><tr><td>Board</td></tr><tr><td class="trow1">{words}</td></tr></table>'
        )

    def onward(self, address):
        return self.bare_page("Thank you.", f'<meta http-equiv="refresh" content="2;URL={address}">')

    def missing(self):
        return self.notice("Nothing of the kind exists.")

    def section_link(self, section):
        return f'<a href="forumdisplay.php?fid={section.id}">{section.title}</a>'

    def form(self, action, fields, error):
        complaint = f'<div class="error"><ul><li>{error}</li></ul></div>' if error else ""
        return self.page(f'{complaint}<form method="post" action="{action}">{fields}</form>')

    def login_form(self, error=""):
        return self.form("member.php", '<input name="username"><input type="password" name="password">', error)

    def member_page(self):
        return self.log_in(self.onward("/")) if request.form else self.login_form()

    def cut(self, items, size, address, place=None):
        """Past the end, the first page is served."""
        pages = range(1, (max(len(items), 1) - 1) // size + 2)
        page = request.args.get("page", (place or 0) // size + 1, int)
        page = page if page in pages else 1
        links = "".join(f'<a href="{address}&amp;page={other}">…</a>' for other in pages if other != page)
        return items[
            (page - 1) * size : page * size
        ], links and f'<span class="pagination_current">{page}</span>{links}'

    def forumdisplay(self):
        section = self.board.section(request.args.get("fid", 0, int))
        address = f"forumdisplay.php?fid={section.id}"
        topics, links = self.cut(self.board.topics(section.id), self.board.topics_per_page, address)
        rows = "".join(
            f'<tr class="inline_row"><td><span class="thread_status {"close" * topic.is_locked}folder"></span>'
            f'<span id="tid_{topic.id}"><a href="showthread.php?tid={topic.id}">{escape(topic.title)}</a></span></td>'
            f'<td><a href="misc.php?action=whoposted">{len(topic.posts) - 1}</a></td><td><span class="lastpost">'
            f'<span title="{topic.posts[-1].time:%H:%M}">{time.monotonic()} seconds ago</span></span></td></tr>'
            for topic in topics
        )
        return self.page(f'<a class="new_thread_button">New</a>{links}<table>{rows}</table>')

    def showthread(self):
        topic, place = self.asked_topic("tid", "pid")
        posts, links = self.cut(topic.posts, self.board.page_size, f"showthread.php?tid={topic.id}", place)
        links += f'<div class="navigation">{self.section_link(self.board.section(topic.section_id))}</div>'
        links += f'<a href="showthread.php?tid={topic.id}">Top</a>'
        shown = "".join(
            f'<div class="post" id="post_{post.id}"><div class="author_information"><span class="largetext">'
            f'<a href="member.php?action=profile&amp;uid={post.author.id}">{escape(post.author.name)}</a></span></div>'
            f'<div class="post_body">{self.body(post)}</div><div class="signature">Signature</div></div>'
            for post in posts
        )
        button = '<a class="closed_button">Closed</a>' * topic.is_locked
        return self.page(button + links + shown, escape(topic.title))

    def reply_form(self, topic, error=""):
        field = f'<textarea name="message">{escape(request.form.get("message", ""))}</textarea>'
        return self.form(f"newreply.php?tid={topic.id}", field, error)

    def newreply(self):
        topic = self.board.topic(request.args.get("tid", 0, int))
        if not self.member:
            return self.notice("You are not logged in.")
        if topic.is_locked:
            return self.notice("Suljettu.")
        if not request.form:
            return self.reply_form(topic)
        last, message = topic.posts[-1], request.form["message"]
        if last.author == self.member and last.text == message:
            return self.notice("You have already posted this reply.")
        try:
            if last.author == self.member:
                post = self.board.edit(last.id, f"{last.text}\n[hr]\n{message}")
            else:
                self.board.check_flood(self.member)
                post = self.publish(topic)
        except Refusal as refusal:
            words = {"flood": "Too quickly: wait {seconds} more seconds.", "too_long": "Too long."}
            return self.reply_form(topic, words[refusal.reason].format(**refusal.details))
        return self.onward(f"showthread.php?tid={topic.id}" + (f"&amp;pid={post.id}#pid{post.id}" if post else ""))


class Smf(StandIn):
    login_fields = ("user", "passwrd")
    profile = "index.php?action=profile;u="

    def scripts(self):
        return {"index": self.index}

    def index(self):
        asked = dict(part.partition("=")[::2] for part in unquote(request.query_string.decode()).split(";"))
        if "search" in asked:
            return self.members_like(asked["search"])
        if asked.get("action") == "login":
            return self.log_in(redirect("/index.php?action=login2;sa=check")) if request.form else self.login_form()
        if "msg" in asked:
            post = self.board.post(int(asked["msg"]))
            return self.display(topic := self.board.topic(post.topic_id), topic.posts.index(post))
        number, start = map(int, (asked.get("topic") or asked["board"]).split("."))
        if "board" in asked:
            return self.message_index(self.board.section(number), start)
        return (
            self.post(self.board.topic(number)) if "action" in asked else self.display(self.board.topic(number), start)
        )

    def page(self, content):
        script = f"var smf_scripturl = ''; var smf_member_id = {self.member.id if self.member else 0};"
        return f"<html><head><script>{script}</script></head><body>{content}</body></html>"

    def notice(self, words):
        return self.page(f'<div id="fatal_error"><div class="windowbg">{words}</div></div>')

    def missing(self):
        return self.notice("Nothing of the kind exists."), 403

    def section_link(self, section):
        return f'<p class="info"><a class="subject" href="index.php?board={section.id}.0">{section.title}</a></p>'

    def login_form(self, error=""):
        fields = f'<p class="errorbox">{error}</p><input name="user"><input type="password" name="passwrd">'
        return self.page(f'<form class="login" method="post">{fields}</form>')

    def cut(self, items, size, start, address):
        """Past the end, the last page is served."""
        starts = range(0, max(len(items), 1), size)
        start = min(start // size * size, starts[-1])
        links = "".join(f'<a href="index.php?{address}.{other}">{other // size + 1}</a>' for other in starts)
        pager = f'<div class="pagelinks"><span class="current_page">{start // size + 1}</span>{links}</div>'
        return items[start : start + size], pager

    def message_index(self, section, start):
        topics = self.board.topics(section.id)
        topics, pager = self.cut(topics, self.board.topics_per_page, start, f"board={section.id}")
        rows = "".join(
            f'<div><p class="icons"><span class="{"lock" * topic.is_locked}"></span></p>'
            f'<a class="new_posts" href="index.php?topic={topic.id}.msg99999#new">New</a>'
            f'<span id="msg_{topic.posts[0].id}">'
            f'<a href="index.php?topic={topic.id}.0">{escape(topic.title)}</a></span>'
            f'<p class="lastpost"><a href="index.php?topic={topic.id}.'
            f'{f"msg{topic.last_post_id}" if topic.posts[1:] else 0}#new">Today</a></p></div>'
            for topic in topics
        )
        return self.page(f'{pager}<div id="messageindex"><div id="topic_container">{rows}</div></div>')

    def display(self, topic, start):
        posts, pager = self.cut(topic.posts, self.board.page_size, start, f"topic={topic.id}")
        shown = "".join(
            f'<div id="msg{post.id}"><div class="poster"><h4><a href="{self.profile}{post.author.id}">'
            f'{escape(post.author.name)}</a></h4></div><div class="inner" data-msgid="{post.id}" id="msg_{post.id}">'
            f'{self.body(post)}</div><div class="signature">Signature</div>'
            f'<a href="index.php?action=reporttm;topic={topic.id}.{topic.posts.index(post)}">Report</a></div>'
            for post in posts
        )
        return self.page(
            f'<link rel="canonical" href="index.php?topic={topic.id}.0">'
            f'<div class="navigate_section">{self.section_link(self.board.section(topic.section_id))}</div>'
            f'<h2 class="display_title"><span id="top_subject">{escape(topic.title)}</span>'
            f'<span class="{"lock" * topic.is_locked}"></span></h2>{pager}<div id="forumposts">{shown}</div>'
        )

    def reply_form(self, topic, error=""):
        return self.page(
            f'<form method="post"><p id="error_list">{error}</p>'
            f'<textarea name="message">{escape(request.form.get("message", ""))}</textarea>'
            f'<input type="hidden" name="last_msg" value="{topic.last_post_id}"></form>'
        )

    def post(self, topic):
        if not self.member:
            return self.login_form()
        if topic.is_locked:
            return self.notice("This topic is locked.")
        if request.form.get("last_msg") != str(topic.last_post_id):
            return self.reply_form(topic)
        try:
            self.board.check_flood(self.member)
            self.publish(topic)
        except Refusal as refusal:
            if refusal.reason == "flood":
                return self.notice("Your last post was less than 5 seconds ago.")
            return self.reply_form(topic, f"At most {self.board.max_bytes} characters.")
        return redirect(f"/index.php?topic={topic.id}.new#new")
