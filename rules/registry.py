"""The game systems on offer. A new one is a module and a line here."""

from rules.anarchy import Anarchy
from rules.brigandyne import Brigandyne
from rules.dk import DK
from rules.ethificat import Ethificat
from rules.simplifie import Simplifie
from rules.system import System

DEFAULT_SYSTEM: System = Ethificat()
SYSTEMS: dict[str, System] = {
    system.name: system for system in (DEFAULT_SYSTEM, Anarchy(), Brigandyne(), DK(), Simplifie())
}
