"""What a fighter may declare."""

from rules.scene import ATTACK, HEAL, MANOEUVRE, OTHER, SHOOT

CHARGE, THROW, DISENGAGE = "charge", "throw", "disengage"
FINISH, STAND_UP, REARM = "finish", "stand_up", "rearm"

ASSAULTS = (ATTACK, MANOEUVRE, CHARGE)
SHOTS = (SHOOT, THROW)
RECOVERIES = (STAND_UP, REARM)
NEED_FREE_HANDS = (*SHOTS, HEAL, FINISH, OTHER)  # an engaged fighter loses these

FORCEFUL, FINESSE, DEFENSIVE = TACTICS = ("forceful", "finesse", "defensive")

# What a win can be spent on, besides the two recoveries.
WOUND, KNOCK_DOWN, PUSH, BREAK_AWAY = "wound", "knock_down", "push", "break_away"
DISARM, STUN, BLEED = SPECIAL_BLOWS = ("disarm", "stun", "bleed")
EXPLODE, STORY, NOTHING = "explode", "story", "nothing"
