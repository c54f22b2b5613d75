"""The scorer's chance of each label, for all the lessons at once, and how it moves with each weight.

A label gives an action and a target, but not the clause that tells them: all the ways to reach it add up.
"""

from collections import Counter

import numpy as np
from scipy import sparse

from forumbot.reading.prose.intentions.cues import Cues
from forumbot.reading.prose.intentions.patterns import CARING, HOSTILE
from forumbot.reading.prose.intentions.scoring import ACTIONS, OWNERSHIP, may_bear_on

AIMED = len(HOSTILE + CARING)  # the first of ACTIONS
NOISE = 1e-3  # a label that no candidate can reach teaches nothing
UNCLEAR_IS_NOTHING = 0.1  # a post that calls for a question mostly attempts something


class Rows:
    """Lists of cues, each in a numbered group of rivals."""

    def __init__(self, choice):
        self.choice, self.cues, self.group = choice, [], []

    def add(self, group, cues):
        self.cues.append(cues)
        self.group.append(group)
        return len(self.cues) - 1

    def freeze(self, cues):
        columns = {cue: column for column, cue in enumerate(cues)}
        found = [[columns[cue] for cue in row if cue in columns] for row in self.cues]
        starts, flat = np.cumsum([0, *map(len, found)]), [column for row in found for column in row]
        self.matrix = sparse.csr_array((np.ones(len(flat)), flat, starts), (len(found), len(columns)))
        self.group = np.array(self.group)
        self.sums = sparse.csr_array((np.ones(len(found)), (self.group, np.arange(len(found)))))

    def softmax(self, weights, possible=1):
        shares = np.exp(self.matrix @ weights) * possible
        return shares / (self.sums @ shares)[self.group]


class Likelihood:
    """A decision is one fighter in one lesson. A cue is kept once `seen` lessons show it."""

    def __init__(self, lessons, seen=1):
        self.tables = Rows("action"), Rows("action"), Rows("subject"), Rows("target")
        self.settings, self.actions, self.subjects, self.targets = self.tables
        self.weight, self.nothing = [], []  # by decision
        self.subject_of, self.right_action = [], []  # by candidate
        self.right_target, self.possible = [], []  # by target
        shown = Counter()
        for lesson in lessons:
            starts = [len(rows.cues) for rows in self.tables]
            self._add(lesson)
            new = [(rows.choice, rows.cues[start:]) for rows, start in zip(self.tables, starts, strict=True)]
            shown.update({(choice, cue) for choice, rows in new for cue in set().union(*rows)})
        kept = sorted(key for key, count in shown.items() if count >= seen)
        self.cues = {rows.choice: [cue for choice, cue in kept if choice == rows.choice] for rows in self.tables}
        for rows in self.tables:
            rows.freeze(self.cues[rows.choice])
        for name in ("weight", "nothing", "subject_of", "right_action", "right_target", "possible"):
            setattr(self, name, np.array(getattr(self, name)))

    def _add(self, lesson):
        found, subjects = lesson.candidates(), {}
        signs = Cues(found)
        for actor, want in lesson.expect.items():
            if not (candidates := found.of(actor)):
                continue
            decision = self.settings.add(len(self.weight), signs.setting(actor))
            self.weight.append(lesson.weight)
            self.nothing.append(UNCLEAR_IS_NOTHING if "ask" in want else not want)
            for one in candidates:
                if isinstance(one.subjects, dict) and one not in subjects:
                    group = self.subjects.group[-1] + 1 if self.subjects.group else 0
                    subjects[one] = {name: self.subjects.add(group, cues) for name, cues in one.subjects.items()}
                self.subject_of.append(subjects[one][actor] if one in subjects else -1)
                self.right_action.append([action in want.get("action", HOSTILE * bool(want)) for action in ACTIONS])
                is_aimed = "target" in want or "ask" in want
                choice = found.mentions.targets(one.sentence, one.aiming, actor) if is_aimed else {None: []}
                row = self.actions.add(decision, signs.of(one, actor))
                for name, cues in choice.items():
                    self.targets.add(row, cues)
                    self.right_target.append([name in want.get("target", [None] if None in choice else choice)])
                    self.possible.append([may_bear_on(action, actor, name) for action in ACTIONS[:AIMED]])

    def loss(self, weights):
        """Minus the log of the labels' chance, and its slope. Each choice has a row of weights for each cue."""
        settings, actions, subjects, targets = self.tables
        who = subjects.softmax(weights["subject"][:, 0])
        whom = targets.softmax(weights["target"][:, :AIMED], self.possible)
        hit = targets.sums @ (whom * self.right_target)
        scores = actions.matrix @ weights["action"] + (settings.matrix @ weights["action"])[actions.group]
        shares = np.exp(scores) * np.append(who, 1)[self.subject_of, None] ** OWNERSHIP
        right = shares * self.right_action
        right[:, :AIMED] *= hit
        whole = 1 + actions.sums @ shares.sum(1)
        good = self.nothing + actions.sums @ right.sum(1) + NOISE * whole

        credit = right * (self.weight / good)[actions.group, None]
        by_action = shares * (self.weight * (1 / whole - NOISE / good))[actions.group, None] - credit
        by_subject = np.bincount(self.subject_of + 1, by_action.sum(1), len(who) + 1)[1:] * OWNERSHIP
        by_target = credit[targets.group, :AIMED] * whom * (1 - self.right_target / (hit[targets.group] + 1e-300))
        return np.log(whole / good) @ self.weight, {
            "action": actions.matrix.T @ by_action + settings.matrix.T @ (actions.sums @ by_action),
            "subject": subjects.matrix.T @ (by_subject - who * (subjects.sums @ by_subject)[subjects.group])[:, None],
            "target": targets.matrix.T @ by_target,
        }
