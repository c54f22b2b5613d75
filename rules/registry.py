"""The game systems on offer. A new one is a module and a line here."""

from rules.anarchy import Anarchy
from rules.brigandyne import Brigandyne
from rules.dk import DK
from rules.ethificat import Ethificat
from rules.simplifie import Simplifie
from rules.system import System
from rules.text import fold

DEFAULT_SYSTEM: System = Ethificat()
SYSTEMS: dict[str, System] = {
    system.name: system for system in (DEFAULT_SYSTEM, Anarchy(), Brigandyne(), DK(), Simplifie())
}


def find_system(name: str) -> System | None:
    return next((system for system in SYSTEMS.values() if fold(name) in (system.name, *system.aliases)), None)
