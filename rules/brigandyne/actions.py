"""What a fighter may declare."""

from rules.scene import ATTACK, MANOEUVRE, SHOOT

CHARGE, DEFEND, THROW, DISENGAGE, FLEE = "charge", "defend", "throw", "disengage", "flee"
HEAL, FINISH, STAND_UP, REARM, OTHER = "heal", "finish", "stand_up", "rearm", "other"

ASSAULTS = (ATTACK, MANOEUVRE, CHARGE)
SHOTS = (SHOOT, THROW)
RECOVERIES = (STAND_UP, REARM)
NEED_FREE_HANDS = (*SHOTS, HEAL, FINISH, OTHER)  # an engaged fighter loses these

FORCEFUL, FINESSE, DEFENSIVE = TACTICS = ("forceful", "finesse", "defensive")

# What a win can be spent on, besides the two recoveries.
WOUND, KNOCK_DOWN, PUSH, BREAK_AWAY = "wound", "knock_down", "push", "break_away"
DISARM, STUN, BLEED = SPECIAL_BLOWS = ("disarm", "stun", "bleed")
EXPLODE, STORY, NOTHING = "explode", "story", "nothing"
