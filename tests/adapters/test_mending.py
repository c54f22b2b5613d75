import pytest

from adapters.forum import Reason, Unreadable
from tests.adapters.pages import THEMES, page_of, post_in, summarise

FAULTS = {
    "one too many": '<div class="rp">Récit</div></div>!attaque',
    "three too many": '<div class="rp">Récit</div></div></div></div><div class="hrp">!attaque</div>',
    "in capitals": "<DIV>Récit</DIV></DIV>!attaque",
    "one too few": '<div class="rp">Récit<br>!attaque',
    "eight too few": "<div>" * 8 + "Récit<br>!attaque",
}


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("places", [{2}, {1, 2, 3}], ids=str)
def test_a_stray_div_changes_nothing_that_is_read(theme, fault, places):
    names = {1: "Jo", 2: "Marc", 3: "Aude", 4: "MJ"}
    posts = [post_in(theme, n, FAULTS[fault] if n in places else "Sain", name, n) for n, name in names.items()]
    expected = [(n, name, n, "Récit\n!attaque" if n in places else "Sain") for n, name in names.items()]
    assert summarise(page_of(f"<div>{''.join(posts)}</div><div>Pied</div>")) == expected


@pytest.mark.parametrize("fault", FAULTS)
def test_the_last_post_of_a_page_is_mended_too(fault):
    page = page_of(f"<div>{post_in('phpbb3', 1, FAULTS[fault])}</div><div>Pied</div>")
    assert summarise(page) == [(1, "Marc", 7, "Récit\n!attaque")]


@pytest.mark.parametrize("theme", ["phpbb3", "blank", "punbb"])
@pytest.mark.parametrize("signature", ["sig</div>!fin", "<div>sig"])
def test_a_faulty_signature_adds_nothing_to_the_text(theme, signature):
    posts = post_in(theme, 1, "<div>Un</div>Deux").replace(">sig<", f">{signature}<") + post_in(theme, 2, "Trois")
    assert [post[3] for post in summarise(page_of(posts))] == ["Un\nDeux", "Trois"]


@pytest.mark.parametrize("stray", ["<!--", "<script>", "<textarea>", "<style>", "<b>" * 2100, "<div>" * 2100], ids=len)
def test_a_post_that_hides_the_later_ones_is_named(stray):
    posts = post_in("phpbb3", 1, "Un") + post_in("phpbb3", 2, f"Deux{stray}") + post_in("phpbb3", 3, "Trois")
    with pytest.raises(Unreadable, match="Post 2 ") as error:
        summarise(page_of(posts))
    assert (error.value.reason, error.value.post) == (Reason.BROKEN_POST, 2)


def test_a_closed_comment_or_script_is_harmless():
    words = "Un<!-- </div></div> --><script>'<div>'</script>"
    assert [post[3] for post in summarise(page_of(post_in("phpbb3", 1, words) + post_in("phpbb3", 2, "Deux")))] == [
        "Un",
        "Deux",
    ]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_body_that_is_no_div_is_mended_too(fault):
    post = '<section class="post--{}"><h4 class="username">Jo</h4><article class="content">{}</article></section>'
    page = page_of(f"<div>{post.format(1, 'Un')}{post.format(2, FAULTS[fault])}{post.format(3, 'Trois')}</div>")
    assert [post[3] for post in summarise(page)] == ["Un", "Récit\n!attaque", "Trois"]
