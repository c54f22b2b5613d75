"""Random threads in every system: posts, edits, deletions, undos, deadlines and restarts."""

import os
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from forumbot.audit import sealing
from forumbot.audit.verification import Verification
from forumbot.languages import system_words
from forumbot.ledger import Ledger
from forumbot.model.events import standing
from forumbot.offline import replay
from forumbot.offline.replay import BOT, TOPIC
from rules.registry import SYSTEMS
from tests.thread import Game

EXAMPLES = int(os.environ.get("FORUMBOT_EXAMPLES", "12"))
SHEETS = {
    "ethificat": ("Force 3, Dextérité 3, Bagarre 2, Initiative 4, Santé 9", "arc, visée 1, dégâts 1"),
    "brigandyne": ("COM 45, FOR 40, END 40, VOL 30, MOU 35, PER 30, TIR 40, HAB 40", "arc, distance, dégâts 4"),
    "dk": ("Initiative 2, Attaque 6, Défense 4, Force 2, Dextérité 1, PV 14, PE 6, dK 3", "arc, distance, dégâts 2d6"),
    "simplifie": ("Aptitude Physique 12, Habileté 11, Constitution 8, Perception 9", "revolver, arme à feu"),
    "anarchy": ("FOR 3, AGI 3, VOL 2, LOG 2, Chance 2, Armure 2, Armes à feu 2", "uzi, Armes à feu, dégâts 5P, auto"),
}
PLAYERS = ("Guillaume", "Marc")
NAMES = (*PLAYERS, "Voyou 1", "Voyou 2", "Roche")
BY_ANYONE = (
    *("!action {action} {other}", "!action {action}", "!action {name} : {action} {other}", "!action passe"),
    *("Je frappe {other} pour le blesser.", "Je tente de désarmer {other}.", "Je frappe fort.", "Le vent se lève."),
    *("Je tire sur {other}.\n[HRP]je lance[/HRP]", "Il s'écroule.\n\nPuis je tente de frapper {other}."),
    *("!jet", "[HRP]je lance[/HRP]", "!jet 2d6", "!jet auto", "!jet manuel", "!jet {trait}, diff 8", "!choix {choice}"),
    *("[HRP]{n} au dé[/HRP]", "[HRP]j'ai fait {n}[/HRP]", "[HRP]{n} succès[/HRP]", "total", "{other}"),
    *("1", "2", "ok", "non", "Action : je pare", "Action : je cogne {other}", "[HRP]à qui de jouer ?[/HRP]"),
    *("!ordre {action} {other}", "!absent 2j", "!délègue {other}", "!état", "!journal", "!aide", "!fiche {trait} {n}"),
    *("!fiche", "!dépense 1 or", "!jet 1d20+{trait} ; 4d6dl1", "!jet {trait} contre {other} : {trait}"),
    *("!accepte", "!refuse", "!annule", "!corrige {name} : {action} {other}"),
    *("[HRP]le bot s'est trompé[/HRP]", "!option délai 24h", "!défi {other}"),
)
BY_GM = (
    *("!suite", "!annule", "!annule {n}", "!corrige {name} : +{n}", "!corrige {n} {name} : -{n}"),
    *("!corrige {name} : {action} {other}", "!corrige {n} {name} : {action}", "!corrige {name} : narration"),
    *("!modif {name} : +2", "!effet {name} : {effect}, 2 tours", "!surprise {name}", "!hors {name}", "!fiche {name}"),
    *("!fiche {name} : {trait} {n}", "!demande {name} : {trait}, diff 8", "!demande {name} : 2d6+1", "!jet {name} :"),
    *("!pause", "!reprise", "!reprise", "!fin", "!pnj Voyou x1", "!pnj Ombre : {trait} 2", "!choix {name} : {choice}"),
    "!action Voyou : {action} {other}",
    "!action Roche : {action} {other}",
    *("!option rythme rapide", "!option rythme strict, dés bot", "!option absents se défendent, délai 24h"),
    "!option rythme alterné",
    *("!dégâts {name} : {n}d6", "!soin {name} : {n}", "!repos {name}", "!donne {name} : {n} or", "!annule fiche"),
    *("!effet {name} : poison, -1, 1d4 dégâts par tour", "!demande tous : {trait}", "!demande {name} : avantage"),
    "!demande {name} : {trait} contre {other} : {trait}",
)
BOARD = "Le membre '[b]{name}[/b]' a effectué l'action suivante : [b]Lancer de dés[/b][hr]'Dé' : [b]{n}[/b]"


class AnyThread(RuleBasedStateMachine):
    system = patch = None

    @initialize(
        pace=st.sampled_from(["strict", "rapide", "alterné", "duel"]),
        options=st.sets(st.sampled_from(["délai 48h", "validation MJ", "dés forum"]), max_size=2),
    )
    def open(self, pace, options):
        sheet, weapon = SHEETS[self.system]
        self.seeds = count()
        self.game = Game(ledger=self._new_ledger())
        self.live, self.posted = [], set()
        self.game.post("MJ", f"!pnj Roche : {sheet}", staff=True)
        roster = [f"!pj {name} : {sheet}" for name in PLAYERS] + [f"!pnj Voyou x2 : {sheet}", "!pnj Roche"]
        weapons = [f"!arme Marc : {weapon}", f"!arme Voyou 2 : {weapon}"]
        self.game.post(
            "MJ",
            "\n".join(
                [
                    f"!combat {', '.join([self.system, pace.replace('duel', 'alterné'), *sorted(options)])}",
                    *roster,
                    *weapons,
                ]
            ),
        )
        if pace == "duel":
            for author, text in (("MJ", "!fin"), ("Guillaume", f"!défi Marc : {self.system}"), ("Marc", "!accepte")):
                self.game.post(author, text)
            assert self.game.fight.settings.is_duel
        assert self.game.state in ([(1, *NAMES)] if pace in ("strict", "rapide") else [(1, name) for name in NAMES])

    def _new_ledger(self):
        """With the real, sealed dice. Their seeds are numbered, so that a failure can be played again."""
        ledger = Ledger.in_memory()
        self.patch.setattr(sealing, "new_seed", lambda: f"{next(self.seeds):032x}")
        self.patch.setattr(replay, "ScriptedDealer", lambda _: sealing.SealedDealer(ledger))
        return ledger

    def teardown(self):
        if hasattr(self, "game"):
            Verification().check_ledger(self.game.thread.ledger)

    def _text(self, data, forms):
        words = system_words("fr", SYSTEMS[self.system])
        values = {
            "name": NAMES,
            "other": NAMES,
            "n": range(1, 7),
            "action": ["attaque"] * 3 + [action.words[0] for action in words.actions.values()],
            "trait": list(words.traits),
            "effect": ["ivre", *(effect[0] for effect in words.conditions.values())],
            "choice": ["rien", *(choice[0] for choice in words.choices.values())],
        }
        lines = data.draw(st.lists(st.sampled_from(forms), min_size=1, max_size=2))
        wanted = {
            key: data.draw(st.sampled_from(options)) for key, options in values.items() if f"{{{key}}}" in str(lines)
        }
        return "\n".join(lines).format(**wanted)

    def _post(self, author, text):
        note(f"#{len(self.game.thread.posts) + 1} {author}: {text!r}")
        was, posted = self.game.fight, self.posted
        said = self.game.post(author, text)
        self.live.append((self.game.last, author))
        fight = self.game.fight
        self.posted = {(was.prompt, author)} | {one for one in posted if one[0] == fight.prompt}
        is_new_to_the_wait = (was.prompt, author) not in posted and author in self._awaited_people(was)
        if fight.status == "open" and is_new_to_the_wait and not self.game.thread.ledger.outbox.waiting(TOPIC):
            self._nobody_waits_unawares(fight, said)

    def _awaited_people(self, fight):
        if fight.wait is None or fight.wait.reason in ("roster", "validation", "trait", "ruling"):
            return {"MJ"}
        return {name if name in PLAYERS else "MJ" for name in fight.awaited}

    def _nobody_waits_unawares(self, fight, said):
        """When everyone awaited has posted and the fight still waits, the last of those posts is told for whom."""
        awaited = self._awaited_people(fight)
        is_throttled = any("beaucoup répondu" in one for one in self.game.said)
        is_lent = any(seat.stand_in for seat in fight.seats.values())
        if all((fight.prompt, one) in self.posted for one in awaited) and not is_throttled and not is_lent:
            assert all(one in said.rpartition("➜")[2] for one in awaited), said

    @rule(data=st.data(), author=st.sampled_from([*PLAYERS, *PLAYERS, "MJ", "Badaud"]))
    def member_posts(self, data, author):
        self._post(author, self._text(data, BY_ANYONE))

    @rule(data=st.data())
    def gm_posts(self, data):
        self._post("MJ", self._text(data, BY_GM))

    @rule(data=st.data(), author=st.sampled_from(["Le Destin", "Marc"]))
    def forum_rolls(self, data, author):
        self._post(author, self._text(data, [BOARD]))

    @precondition(lambda self: self.live)
    @rule(data=st.data())
    def edit(self, data):
        post, author = data.draw(st.sampled_from(self.live[-4:]))
        text = self._text(data, BY_GM if author == "MJ" else BY_ANYONE)
        note(f"#{post} edited: {text!r}")
        self.game.edit(post, text)

    @precondition(lambda self: self.live)
    @rule(data=st.data())
    def delete(self, data):
        gone = data.draw(st.sampled_from(self.live[-4:]))
        self.live.remove(gone)
        note(f"#{gone[0]} deleted")
        self.game.delete(gone[0])

    @rule(hours=st.sampled_from([1, 40, 80]))
    def time_passes(self, hours):
        self.game.wait(hours)

    @rule()
    def restart(self):
        """A new process, which reads the whole topic again: nothing may be drawn, changed or said."""
        old = self.game.thread
        ledger = self._new_ledger()
        old.ledger.db.conn.backup(ledger.db.conn)
        before = self.game.fight, self.game.rolls
        self.game.thread = replace(old, ledger=ledger)
        live = {post for post, _ in self.live}
        again = [
            post for topic, post in old.posts.values() if topic == TOPIC and (post.id in live or post.author == BOT)
        ]
        assert self.game.thread.poll(again).replies == []
        assert (self.game.fight, self.game.rolls) == before

    @precondition(lambda self: self.game.fight.status == "open")
    @rule(data=st.data(), times=st.integers(1, 6))
    def those_awaited_answer(self, data, times):
        """Doing what the prompt asks always moves the fight on."""
        for _ in range(times):
            fight = self.game.fight
            if fight.status != "open":
                return
            self.game.thread.now += 60
            for author, text in self._answers(data, fight):
                self._post(author, text)
            after = self.game.fight
            assert (after.prompt, after.awaited, after.status) != (fight.prompt, fight.awaited, "open")

    def _answers(self, data, fight):
        wait, scene = fight.wait, fight.scene
        if wait.reason in ("roster", "validation", "trait"):
            trait = wait.trait and system_words("fr", SYSTEMS[self.system]).traits[wait.trait][0]
            mends = {"roster": "!fin", "validation": "!suite", "trait": f"!fiche {''.join(wait.fighters)} : {trait} 3"}
            return [("MJ", mends[wait.reason])]
        if wait.reason in ("read_back", "ruling"):
            return [("MJ", "[HRP]Vu.[/HRP]")]
        if wait.reason == "undone":
            return [("MJ", "!jet")]
        answers = []
        for name in wait.fighters:
            author = name if name in PLAYERS else "MJ"
            target = data.draw(st.sampled_from([enemy.name for enemy in scene.enemies(name)] or [name]))
            texts = {"intentions": f"!action {name} : attaque {target}", "dice": f"!jet {name} :"}
            answers.append((author, texts.get(wait.reason, "La poussière retombe lentement.")))
        return answers

    @invariant()
    def someone_who_can_answer_is_awaited(self):
        fight = self.game.fight
        if fight.status != "open":
            return
        assert fight.wait is not None
        assert fight.clock.prompt_post is not None or self.game.thread.ledger.outbox.waiting(TOPIC)
        assert fight.awaited or fight.wait.reason == "roster"
        assert not (fight.settings.is_duel and fight.wait.reason in ("ruling", "trait"))
        if fight.wait.reason in ("intentions", "dice"):
            assert not any(self.game[name].out for name in fight.awaited)
        if fight.takes_turns and fight.wait.reason == "intentions":
            assert len(fight.awaited) == 1
            assert fight.awaited[0] not in fight.scene.intentions

    @invariant()
    def every_die_is_used_once_or_waiting_or_void(self):
        fight, journal = self.game.fight, self.game.thread.ledger.journal
        steps = standing(entry.event for entry in journal.entries(fight.key))
        assert [step.index for step in steps] == list(range(fight.steps))
        logged = journal.last_rolls(fight.key, -1)
        waiting = [*fight.spare, *(fight.step.casts if fight.step else ())]
        places = Counter(number for step in steps for number in step.rolls)
        places.update(number for cast in waiting for number in cast.numbers)
        places.update(one.cast.number for one in logged if one.state == "void" or one.cast.round is None)
        assert places == Counter(range(1, fight.rolls + 1))

    @invariant()
    def a_request_for_a_free_roll_is_served_once(self):
        logged = self.game.thread.ledger.journal.last_rolls(self.game.fight.key, -1)
        served = Counter(
            one.cast.request for one in logged if str(one.cast.roll.dice) == "2d6" and one.cast.round is None
        )
        # A post has two lines at most.
        assert max(served.values(), default=0) <= 2

    @invariant()
    def the_bot_made_no_fault(self):
        assert not any("n’a pas su traiter" in said for said in self.game.said[-2:])


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_thread(system, monkeypatch):
    machine = seed(int(os.environ.get("FORUMBOT_SEED", "1")))(
        type(system, (AnyThread,), {"system": system, "patch": monkeypatch})
    )
    limits = settings(
        max_examples=EXAMPLES,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # shrinking takes many minutes; the failing thread is printed instead
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=limits)
