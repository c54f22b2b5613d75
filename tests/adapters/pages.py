"""Minimal pages in each engine's shape."""

from adapters.document import parse_document
from adapters.page import Page
from adapters.posts import find_posts
from adapters.profile import load_profile
from adapters.tree import own_text

LOGGED_IN = '<script>_userdata["session_logged_in"] = 1; _userdata["user_id"] = 9;</script>'

# Forumactif's themes, with only the elements that the selectors need or that could mislead them.
THEMES = {
    "phpbb2": '<table><tr class="post post--{id}"><td><span class="name"><strong>{name}</strong></span>'
    '<span class="poster-profile"><a href="/u55">Ami</a></span></td><td><div class="postbody"><div>{body}</div>'
    '<div class="clear"></div><div class="signature_div">sig</div></div></td></tr>'
    '<tr class="post--{id}"><td>Haut</td></tr></table>',
    "phpbb3": '<div class="post post--{id}"><div class="inner"><div class="postbody"><p class="author">par {name}</p>'
    '<div class="content"><div>{body}</div></div><div class="signature_div">sig</div></div>'
    '<div class="postprofile"><dl><dt><strong>{name}</strong></dt><dd><a href="/u55">Ami</a></dd></dl></div>'
    "</div></div>",
    "punbb": '<div class="post post--{id}"><div class="postbody"><h4 class="username">{name}</h4>'
    '<div class="post-entry"><div class="entry-content"><div class="vote"><div>+</div></div>'
    "<div><div>{body}</div><p>Last edited by X</p></div></div></div>"
    '</div><div class="sig-content">sig</div></div>',
    "invision": '<div class="post post--{id}"><div class="postbody"><div class="postprofile">'
    '<div class="popmenubutton"><a href="#">{plain}</a></div><dl><dt>{name}</dt></dl></div>'
    '<div class="post-entry"><div class="vote">+</div><div>{body}</div><div class="clear"></div>Last edited by X</div>'
    "</div></div>",
    "modernbb": '<div class="post post--{id}"><div class="postprofile"><dl><dt><div class="postprofile-name">{name}'
    '</div></dt></dl></div><div class="postbody"><div class="content"><div>{body}</div></div></div></div>',
    "awesomebb": '<div class="post-wrap post--{id}"><div class="post"><div class="post-content">{body}<br><br>'
    'Dernière édition par X le 3 mai, édité 1 fois<div class="post-signature">sig</div></div></div>'
    '<span class="post-author-name">{name}</span></div>',
    "blank": '<div class="post post--{id}"><span class="post_pseudo">{name}</span>'
    '<div class="post_message postbody content"><div>{body}</div><div class="signature_div">sig</div></div></div>',
    "custom": '<article class="post--{id}"><aside>{name}<b class="nom_rp">{plain}</b></aside>'
    '<div class="rp_message">{body}</div></article>',
}


def post_in(theme, number, body, name="Marc", member=7):
    linked = f'<a href="/u{member}"><span>{name}</span></a>' if member else name
    return THEMES[theme].format(id=number, body=body, name=linked, plain=name)


def page_of(content, engine="forumactif", overrides=None):
    document = parse_document(f"<html><body>{content}</body></html>".encode(), "https://forum.example/t1-")
    return Page(document, load_profile(engine, overrides or {}))


def posts_on(page):
    return [found.read() for found in find_posts(page) if found]


def summarise(page):
    return [(post.id, post.author.name, post.author.id, own_text(post.body)) for post in posts_on(page)]


def depth(node):
    return 1 + max(map(depth, node.children), default=0)


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)
