"""The console's pages, by name: `sheets` is at /fr/console-sheets.html."""

from forumbot.site.console.pages import (
    bestiary,
    builder,
    checks,
    files,
    game,
    home,
    joining,
    places,
    posts,
    relay,
    sheets,
    system,
)
from forumbot.site.console.screen import Page

PAGES = {
    "": Page(home.show, home.act, needs_setup=False),
    "backup": Page(home.download),
    "posts": Page(posts.show),
    "relay": Page(relay.show, relay.carry),
    "builder": Page(builder.show, builder.weigh),
    "sheets": Page(sheets.listing),
    "sheet": Page(sheets.show, sheets.act),
    "bestiary": Page(bestiary.listing),
    "npc": Page(bestiary.show, bestiary.save),
    "system": Page(system.show, system.save, needs_setup=False),
    "forum": Page(joining.show_forum, joining.find_forum, needs_setup=False),
    "page": Page(joining.show_page, joining.read_page, needs_setup=False),
    "account": Page(joining.show_account, joining.log_in, needs_setup=False),
    "places": Page(places.show, places.save, needs_setup=False),
    "game": Page(game.show, game.save),
    "checks": Page(checks.show, checks.run),
    "file": Page(files.show, files.save, needs_setup=False),
}
