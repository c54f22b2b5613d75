import pytest

from adapters.forum import Reason, Unreadable
from adapters.listing import read_listing
from adapters.theme import fitted, learn
from tests.adapters import dressed_themes as dressed
from tests.adapters.pages import THEMES, page_of, post_in, posts_on, summarise

FIELDS = (
    '<div><span class="label">Humeur : </span><div class="valeur-texte">Prêt à reprendre la route du nord</div></div>'
)
CUSTOM = {
    "an id on the block": '<section class="rp" id="p{id}"><h3>{name}</h3><div class="rp-corps">{body}</div>'
    '<div class="ma-signature">Devise de {plain}</div></section>',
    "a block named content": '<div class="content-frame post--{id}"><b class="qui">{name}</b>'
    '<div class="vt-body"><div>{body}</div></div></div>',
    "an anchor inside": '<div class="carte"><a name="{id}"></a><div class="gauche"><p>{name}</p>' + FIELDS + "</div>"
    '<div class="droite"><div class="quand">Lun 3 Mar - 10:0{id}</div><div class="parole">{body}</div></div></div>',
    "an anchor before": '<a id="{id}"></a><article class="msg"><header>{name}</header><div>{body}</div></article>',
    "only a permalink": '<table class="x"><tr><td>{name}</td><td><a href="/t1-duel#{id}">lien</a></td></tr>'
    '<tr><td class="y">{body}</td></tr></table>',
    "no box at all": '<div class="post--{id}"></div><div class="g">{name}</div><div class="postbody">{body}</div>',
    "a heading, then the text": '<div class="haut" id="p{id}"><h4>{name}</h4></div>'
    '<div class="post--{id}"><div class="user">Aventurier</div><div class="postbody">{body}</div></div>',
    "a signature in the body": '<div class="z" id="p{id}"><i>{name}</i><div class="w">{body}'
    '<div class="firma">Devise de {plain}</div></div></div>',
    "a field named message": '<div class="post--{id}"><div class="profil">{name}<div class="nb-messages">42</div></div>'
    '<div class="recit">{body}</div></div>',
    "a link on the avatar alone": '<div class="bloc" id="p{id}"><div class="avatar"><a href="/u{member}"><img></a>'
    '</div><span class="pseudo">{plain}</span><div class="texte">{body}</div></div>',
}
POSTS = [(1, "Jo", 2, "Il frappe.\n!attaque Orc"), (2, "Aude", 5, "Elle pare."), (4, "Jo", 2, "Encore\nun coup")]


def custom_page(theme, posts):
    blocks = (
        CUSTOM[theme].format(
            id=number,
            name=f'<a href="/u{member}">{name}</a>',
            plain=name,
            member=member,
            body=words.replace("\n", "<br>"),
        )
        for number, name, member, words in posts
    )
    return page_of(f'<div id="menu"><a href="/u9">Bot</a></div><div>{"".join(blocks)}</div><p>Pied de page</p>')


@pytest.mark.parametrize("theme", CUSTOM)
def test_what_one_page_teaches_reads_another(theme):
    overrides = learn(custom_page(theme, POSTS))
    later = [(7, "Bran", 8, "Bonjour"), (9, "Aude", 5, "Un\nDeux")]
    assert summarise(fitted(custom_page(theme, later), overrides)) == later


@pytest.mark.parametrize("theme", CUSTOM)
def test_a_single_post_is_enough(theme):
    page = custom_page(theme, POSTS[:1])
    assert summarise(fitted(page, learn(page))) == POSTS[:1]


@pytest.mark.parametrize("theme", THEMES)
def test_a_theme_that_fits_needs_nothing(theme):
    assert learn(page_of(post_in(theme, 1, "Un récit") + post_in(theme, 2, "Un autre", "Jo", 8))) == {}


@pytest.mark.parametrize("theme", dressed.THEMES)
def test_a_fights_page_teaches_the_whole_of_a_dressed_theme(theme):
    """A guest whose name has no box of its own may be left nameless, but is never taken for a member."""
    overrides = learn(dressed.page_in(theme, dressed.PAGES["a fight"]))
    for posts in (dressed.PAGES | ({} if theme == "subsilver" else dressed.DAMAGED)).values():
        read = summarise(fitted(dressed.page_in(theme, posts), overrides))
        assert [(post, name or dressed.GONE, *rest) for post, name, *rest in read] == dressed.expected(posts)


def test_a_phpbb_name_is_found_whether_or_not_the_page_that_taught_it_had_a_coloured_one():
    overrides = learn(dressed.page_in("character cards", dressed.PAGES["short posts"]))
    posts = dressed.PAGES["a fight"]
    assert summarise(fitted(dressed.page_in("character cards", posts), overrides)) == dressed.expected(posts)


def test_the_bots_own_words_settle_which_part_is_the_text():
    post = '<div class="post--{0}"><a href="/u{0}">Jo{0}</a><div class="content">Fiche numéro {0}</div>'
    post += '<p class="k">{1}</p></div>'
    page = page_of(post.format(1, "Bonjour") + post.format(2, "Essai 4f2a"))
    assert [post[3] for post in summarise(fitted(page, learn(page, "4f2a")))] == ["Bonjour", "Essai 4f2a"]


def test_a_box_that_every_member_uses_is_not_taken_for_the_body():
    words = '<div class="rp_text">Récit {0}</div><div class="hrp">!attaque {0}</div>'
    page = custom_page("an anchor inside", [(n, name, n, words.format(name)) for n, name in ((1, "Jo"), (2, "Aude"))])
    assert [post[3] for post in summarise(fitted(page, learn(page)))] == [
        "Récit Jo\n!attaque Jo",
        "Récit Aude\n!attaque Aude",
    ]


ROW = '<tr><td><b><a href="/t{0}-a">Sujet {0}</a></b></td>'
ROW += '<td><a href="/u3">Jo</a> 10:15 <a href="/t{0}-a#{1}">»</a></td></tr>'
AROUND = (
    '<ul><li><a href="/t90-regles">Règles</a></li><li><a href="/t91-contexte">Contexte</a></li>'
    '<li><a href="/t92-faq">FAQ</a></li></ul><a href="/post?f=1&mode=newtopic">Nouveau</a>'
    '<div class="module"><p><a href="/t93-x">Récent</a><a href="/t93-x#70">»</a></p></div>'
    '<dl><dt><a href="/f8-cave">Cave</a></dt><dd><a href="/t94-x">Dernier</a><a href="/t94-x#60">»</a></dd></dl>'
)


@pytest.mark.parametrize("rows", [[], [(3, 50)], [(3, 50), (2, 40)]])
def test_a_listing_with_no_known_class_gives_no_menu_widget_or_sub_section(rows):
    page = page_of(f"{AROUND}<table>{''.join(ROW.format(*row) for row in rows)}</table>")
    assert [(topic.id, topic.last_post) for topic in read_listing(page)] == rows


@pytest.mark.parametrize("content", ["<p>Bienvenue</p>", f"<table>{ROW.format(3, 50)}{ROW.format(2, 60)}</table>"])
def test_a_page_that_is_no_topic_teaches_nothing(content):
    with pytest.raises(Unreadable) as error:
        learn(page_of(content))
    assert error.value.reason is Reason.LAYOUT


def test_a_posts_date_comes_from_the_pages_data_in_any_theme():
    data = '{"comment": [{"url": "https:\\/\\/f.example\\/t1-a#2", "datePublished": "1970-01-02T01:00:00+01:00"}]}'
    page = page_of(
        f'<script type="application/ld+json">{data}</script>' + post_in("blank", 1, "a") + post_in("blank", 2, "b")
    )
    assert [post.written_at for post in posts_on(page)] == [None, 86400]


def test_one_members_posts_seen_by_a_guest_need_nothing():
    post = post_in("invision", "{0}", "Récit {0}", "<strong>Jo</strong>", None).replace("<dl>", "<b>rang {0}</b><dl>")
    assert learn(page_of("".join(post.format(number) for number in (1, 2, 3)))) == {}
