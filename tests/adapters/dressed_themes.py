"""Whole pages in invented themes, dressed as role-play boards dress theirs, and posts to fill them with."""

from adapters.document import parse_document
from adapters.page import Page
from adapters.profile import load_profile

ANCHOR = '<div style="position: relative; top: -30px; width: 1px;" id="{id}"></div>'

FORUMACTIF = {
    "grimoire": """<div class="grim_wrap post--{id}" id="p{id}">{anchor}
<div class="grim_top"><div class="grim_sujet"><a href="{link}">{subject}</a></div><div class="grim_jour">{date}</div>
<div class="grim_outils">{buttons}</div></div><div class="grim_flex"><div class="grim_gauche"><div class="grim_sticky">
<div class="grim_img">{avatar}</div><div class="grim_qui">{name}</div><div class="grim_rg">{rank}</div>
<div class="grim_champs">{fields}</div><div class="grim_liens">{contacts}</div></div></div>
<div class="grim_droite"><div class="grim_page"><div>{body}</div><div class="clear"></div>{edited}</div>{signature}
</div></div></div>""",
    "old tables": """<table class="forumline" width="100%"><tr><td class="row1" colspan="2" align="center">
<a name="{id}"></a><span class="titreperso">{name}</span><br><span class="postdetails">{rank}</span></td></tr>
<tr><td class="row1" valign="top" width="200">{avatar}<div class="cadreinfos">{fields}</div></td>
<td class="row2" valign="top"><table width="100%"><tr><td><span class="postdetails">Sujet: {subject} &nbsp;{date}</span>
</td><td class="post-options">{buttons}</td></tr><tr><td colspan="2"><hr></td></tr><tr><td colspan="2">
<div class="postbody"><div>{body}</div><div class="clear"></div>{signature}</div><span class="gensmall">{edited}</span>
</td></tr></table></td></tr><tr><td><a href="#top">Revenir en haut</a></td><td>{contacts}</td></tr></table>""",
    "tabs": """<article id="p{id}" class="lx-post {online}"><div class="lx-side">
<input type="radio" id="tab-a{id}" name="tabs{id}" checked><label for="tab-a{id}">Portrait</label>
<input type="radio" id="tab-b{id}" name="tabs{id}"><label for="tab-b{id}">Fiche</label>
<div class="lx-tab-content">{avatar}</div><div class="lx-tab-content">{fields}</div></div>
<div class="lx-main"><h2 class="lx-h">{name}<small>{rank}</small></h2><div class="lx-meta">{date} {buttons}</div>
<div class="lx-txt"><div>{body}</div></div>{signature}</div></article>""",
    "custom tags": """<rp-post class="post--{id}">{anchor}<rp-head><rp-who>{name}</rp-who><rp-when>{date}</rp-when>
{buttons}</rp-head><rp-card>{avatar}<rp-fields>{fields}</rp-fields></rp-card>
<rp-story><div>{body}</div></rp-story><rp-sig>{signature}</rp-sig></rp-post>""",
    "utility classes": """<div id="{id}" class="flex flex-col md:flex-row gap-4 mb-8 rounded shadow">
<div class="w-full md:w-1/4 p-4 text-center">{avatar}<div class="text-xl font-serif">{name}</div>
<div class="text-xs uppercase">{rank}</div><div class="text-sm text-left">{fields}</div></div>
<div class="flex-1 p-6"><div class="flex justify-between text-xs"><a href="{link}">{date}</a><div>{buttons}</div></div>
<div class="prose text-justify">{body}</div>{signature}</div></div>""",
    "banner above": """<div class="bandeau_membre" style="background-image:url(/b.png)">{anchor}
<div class="bm_avatar">{avatar}</div><div class="bm_pseudo">{name}</div><div class="bm_infos">{fields}</div></div>
<div class="post row1 post--{id}" id="p{id}"><div class="entete_sujet"><a href="{link}">{subject}</a> {date}{buttons}
</div><div class="postbody"><div class="content clearfix"><div>{body}</div></div>{signature}</div></div>""",
    "name below": """<section class="lettre" id="p{id}"><time>{date}</time><div class="lettre-papier">{body}</div>
{signature}<footer class="lettre-pied"><span>écrit par</span> {name} <span class="lettre-titre">{rank}</span>
<div class="lettre-sceau">{avatar}</div>{contacts}{buttons}</footer></section>""",
    "a sheet beside": """<div class="sujet_bloc post--{id}"><a name="{id}"></a><div class="colonne_a">{avatar}
<div class="blaze">{name}</div>{fields}<div class="feuille_rpg"><div class="feuille_texte">Feuille de personnage<br>
Histoire : {story}<br>Inventaire : une corde, {member} pièces</div></div></div><div class="colonne_b">
<div class="ligne_haut">{date}{buttons}</div><div class="zone_ecrit"><div>{body}</div></div>{signature}</div></div>""",
    "likes and awards": """<div class="post post--{id} {online}" id="p{id}">{anchor}<div class="nv-profile">
<div class="nv-avatar">{avatar}<div class="nv-hover">{fields}</div></div><div class="nv-username">{name}</div>
<div class="award"><span class="award_tooltiptext">Plume d'or : a écrit cent messages</span></div></div>
<div class="nv-post"><div class="nv-post-head"><a href="{link}">#{id}</a> {date}</div><div class="nv-post-content">
<div>{body}</div>{edited}<div class="fa_like_div"><button class="rep-button">J'aime</button>
<p class="fa_like_list"><a href="/u31">Sybille</a> aime ce message</p></div></div>{signature}</div></div>""",
    "a list": """<li class="fil-item" data-id="{id}"><a class="fil-ancre" name="{id}"></a><dl class="fil-perso">
<dt>{avatar}</dt><dd class="fil-id">{name}</dd><dd>{rank}</dd><dd>{fields}</dd></dl><div class="fil-bulle">
<p class="fil-quand">Posté le {date}</p><div class="fil-dit">{body}</div></div><div class="fil-bas">{signature}{buttons}
</div></li>""",
    "spanish": """<div class="tema-caja" id="p{id}">{anchor}<div class="tema-cabecera">
<div class="tema-fecha">por {name}
el {date}</div><div class="tema-botones">{buttons}</div></div><div class="tema-perfil">{avatar}
<div class="tema-rango">{rank}</div><div class="tema-campos">{fields}</div></div>
<div class="tema-escrito"><div class="entry"><div>{body}</div></div></div>
<div class="tema-firma">{signature}</div></div>""",
}

PHPBB = {
    "subsilver": """<table class="tablebg" width="100%"><tr class="row1"><td align="center"><a name="p{id}"></a>
<b class="postauthor">{plain}</b></td><td><div style="float:left"><b>Post subject:</b> {subject}</div>
<div style="float:right"><a href="{link}"><img src="t.gif" alt="Post"></a><b>Posted:</b> {date}</div></td></tr>
<tr class="row1"><td class="profile"><table><tr><td class="postdetails">{rank}</td></tr><tr>
<td><img src="a.png"></td></tr>
</table><span class="postdetails">{fields}</span></td><td><table><tr><td><div class="postbody">{body}</div>{signature}
</td></tr></table></td></tr><tr class="row1"><td class="profile"><a href="#top">Top</a></td>
<td>{contacts}{buttons}</td></tr>
</table>""",
    "bootstrap": """<article id="p{id}" class="card mb-3"><div class="card-header d-flex"><a href="{link}">{subject}</a>
<span class="ms-auto text-muted">{date}</span></div><div class="card-body row">
<div class="col-md-2 text-center">{avatar}
<h5>{name}</h5><span class="badge">{rank}</span><div class="small">{fields}</div></div><div class="col-md-10">
<div class="card-text" id="post_content{id}">{body}</div>{signature}</div></div>
<div class="card-footer">{buttons}</div></article>""",
    "flat": """<div id="p{id}" class="viewtopic_wrapper {online}"><aside class="mini-profile" id="profile{id}">{avatar}
<div class="mini-profile-name">{name}</div>{fields}</aside>
<div class="topic-reply"><h3><a href="#p{id}">{subject}</a></h3>
<p class="byline">by <strong>{name}</strong> » {date}</p>{buttons}
<div class="reply-text">{body}</div>{edited}{signature}
</div></div>""",
    "character cards": """<div class="post has-profile bg2" id="p{id}"><div class="inner"><div class="char-card">
<div class="char-portrait">{avatar}</div><div class="char-title">{rank}</div>
<div class="char-player">Played by {name}</div>
<div class="char-bio">{story}</div></div><div class="postbody"><h3><a href="{link}">{subject}</a></h3>{buttons}
<div class="content">{body}</div>{edited}{signature}</div></div></div>""",
}

THEMES = FORUMACTIF | PHPBB
MEMBERS = {"Aude de Brèche": 5, "Le Conteur": 2, "Bran": 14, "Ysolde N. Vane": 23, "Ancien": None}
STORIES = {
    5: "Née dans les marais, elle a juré de retrouver son frère, disparu pendant la grande crue.",
    2: "Il voit tout, entend tout, et ne dit que ce qui l'arrange.",
    14: "Ancien garde du port, chassé pour avoir refusé un ordre. Il boit plus qu'il ne mange.",
}
LONG = "La pluie redouble sur les quais, et les lanternes du guet se rapprochent. "

# Each is a post's markup and its author's own words.
TEXTS = {
    "opening": (f"{LONG * 6}<br><br>!combat ethificat", f"{(LONG * 6).strip()}\n\n!combat ethificat"),
    "short": ("Je pare.", "Je pare."),
    "command": ("!jet 1d20", "!jet 1d20"),
    "speech": (f'<span style="color:#a33"><strong>« Halte ! »</strong></span> {LONG * 2}', f"« Halte ! » {LONG * 2}"),
    "quote": ("<blockquote><div><cite>Bran a écrit:</cite>Je frappe.</div></blockquote>Elle recule.", "Elle recule."),
    "boxed": (
        f'<div class="rp_fiche"><div class="rp_titre">Sur les quais</div><div class="rp_texte">{LONG * 3}</div></div>'
        "HRP : je lance",
        f"Sur les quais\n{(LONG * 3).strip()}\nHRP : je lance",
    ),
    "all boxed": (f'<div class="cadre"><div class="texte">Il attend. {LONG}</div></div>', f"Il attend. {LONG}"),
    "mention": ('Il salue <a href="{friend}">Sybille</a>, puis dégaine.', "Il salue Sybille, puis dégaine."),
    "one too many": ("<div>Il frappe.</div></div>Puis il recule.", "Il frappe.\nPuis il recule."),
    "one too few": ('<div class="cadre">Il frappe encore.', "Il frappe encore."),
}
AUDE, GM, BRAN, YSOLDE, GONE = MEMBERS
PAGES = {
    "a fight": [(GM, "opening"), (AUDE, "speech"), (BRAN, "short"), (GM, "command"), (AUDE, "quote"), (BRAN, "boxed")],
    "one post": [(GM, "opening")],
    "short posts": [(AUDE, "short"), (BRAN, "command"), (AUDE, "mention")],
    "layouts": [(YSOLDE, "all boxed"), (AUDE, "boxed"), (YSOLDE, "boxed")],
    "a former member": [(GONE, "speech"), (BRAN, "mention"), (GM, "quote"), (YSOLDE, "short")],
}
DAMAGED = {
    f"{text}, {where}": [*posts[:place], (BRAN, text), *posts[place:]]
    for posts in [[(GM, "opening"), (AUDE, "speech"), (YSOLDE, "short")]]
    for text in ("one too many", "one too few")
    for where, place in (("second", 1), ("last", 3))
}


def expected(posts):
    return [(101 + 3 * at, name, MEMBERS[name], TEXTS[text][1].strip()) for at, (name, text) in enumerate(posts)]


def page_in(theme, posts):
    document = parse_document(html_in(theme, posts), "https://forum.example/")
    return Page(document, load_profile("phpbb" if theme in PHPBB else "forumactif"))


def html_in(theme, posts):
    parts, blocks = _phpbb if theme in PHPBB else _forumactif, []
    for at, (name, text) in enumerate(posts):
        number, member = 101 + 3 * at, MEMBERS[name]
        own = parts(number, name, member, has_signature=member in (5, 14), is_edited=at == 1)
        own |= {"id": number, "plain": name, "member": member or 0, "story": STORIES.get(member, "")}
        own |= {"subject": "Re: " * bool(at) + "Rixe au port", "online": "online" * (member == 5)}
        own |= {"rank": "Maître du jeu" if member == 2 else "Habitant", "date": f"Lun 3 Mar 2025 - 1{at}:05"}
        blocks.append(THEMES[theme].format(body=TEXTS[text][0].format(**own), **own))
    topic, profile = own["link"].partition("#")[0], own["friend"]
    html = f"""<html><head><title>Rixe au port</title></head><body><nav><a href="/">Accueil</a>
<a href="{profile}">Sybille</a></nav><div id="wrap"><h1><a href="{topic}">Rixe au port</a></h1>
<div id="main">{"".join(blocks)}</div><form><textarea name="message"></textarea></form></div>
<footer>Dernier inscrit : <a href="{profile}">Sybille</a></footer></body></html>"""
    return html.encode()


def _forumactif(number, name, member, has_signature, is_edited):
    def linked(inner):
        return f'<a href="/u{member}">{inner}</a>' if member else inner

    field = '<div><span class="label"><span style="color:#555">{}</span> : </span>{}</div>'
    fields = field.format("Messages", 7 * (member or 0)) + field.format("Métier", STORIES.get(member, "Aucun")[:30])
    fields += field.format("Double compte", '<a href="/u31">Sybille</a>') * (member == 14)
    signature = f'<div class="signature_div" id="sig{number}"><br>_________________<br>{name} ne plie jamais.</div>'
    return {
        "anchor": ANCHOR.format(id=number),
        "link": f"/t1-rixe-au-port#{number}",
        "friend": "/u31",
        "name": linked(
            f'<span class="usr_grp_clr" style="color:#369"><strong>{name}</strong></span>' if member else name
        ),
        "avatar": linked(f'<img src="/a.png" alt="{name}">'),
        "fields": fields if member else "",
        "contacts": linked('<img src="/p.png" alt="Voir le profil">'),
        "buttons": f'<ul class="profile-icons"><li><a href="/post?p={number}&amp;mode=quote">Citer</a></li></ul>',
        "signature": signature * has_signature,
        "edited": f'<div class="edited-message">Dernière édition par {name} le 4 Mar, édité 1 fois</div>' * is_edited,
    }


def _phpbb(number, name, member, has_signature, is_edited):
    address = "./memberlist.php?mode=viewprofile&amp;u={}"

    def linked(inner, kind):
        tag = f'a href="{address.format(member)}"' if member else "span"
        return f'<{tag} class="{kind}">{inner}</{tag.split()[0]}>'

    fields = f"<div><strong>Posts:</strong> {7 * (member or 0)}</div><div><strong>Joined:</strong> 2 Jan 2021</div>"
    return {
        "link": f"./viewtopic.php?p={number}#p{number}",
        "friend": address.format(31),
        "name": linked(name, "username-coloured" if member == 2 else "username"),
        "avatar": linked('<img src="a.png" alt="User avatar">', "avatar"),
        "fields": fields if member else "",
        "contacts": linked('<img src="p.png" alt="Profile">', "imageset"),
        "buttons": f'<div class="post-buttons"><a href="./posting.php?mode=quote&amp;p={number}">Quote</a></div>',
        "signature": f'<div id="sig{number}" class="signature">{name} is here.</div>' * has_signature,
        "edited": f'<div class="notice">Last edited by {name} on 4 Mar, edited 1 time in total.</div>' * is_edited,
    }
