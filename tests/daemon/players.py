"""Members who play a fight to its end, whatever the dice."""

OPENING = """La nuit tombe sur le port.
!combat ethificat, rythme {pace}
!pj Marc : Force 3, Bagarre 3, Initiative 6, Santé {health}
!pnj Voyou x2 : Force 2, Bagarre 1, Initiative 3, Santé {health}"""


def next_move(fight):
    """The account that is awaited, and its post."""
    name = fight.awaited[0]
    author = "Marc" if name == "Marc" else "MJ"
    if fight.wait.reason == "dice":
        return author, "(HRP : je lance)"
    if fight.wait.reason == "narration":
        return author, f"{name} reprend son souffle, tandis que la pluie redouble sur les quais."
    if author == "MJ":
        return author, "\n".join(f"!action {npc} : attaque Marc" for npc in fight.awaited)
    foe = next(other for other, fighter in fight.scene.fighters.items() if other != name and not fighter.out)
    return author, f"Marc frappe {foe} au visage."
