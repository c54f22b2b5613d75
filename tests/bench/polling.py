"""The daemon with 1,000 open fights, over HTTP on the practice forum."""

import subprocess
import sys
from statistics import mean, median
from tempfile import TemporaryDirectory

from forumbot.daemon.pace import DAY, Pace
from tests.bench.measuring import Figure, cpu
from tests.daemon.arena import arena_with, opening

FIGHTS, SECTIONS = 1000, 20
POLLS = 10_000
ANSWER_SECONDS = 15
MEMORY_MB, DRIFT_MB = 120, 2


def idle():
    with arena_with(page_size=25, topics_per_page=50) as arena:
        sections = [arena.board.add_section(f"Arène {number}").id for number in range(SECTIONS)]
        arena.start(sections=sections)
        topics = [arena.open(opening(), section=sections[at % SECTIONS]) for at in range(FIGHTS)]
        arena.poll()
        assert all(len(arena.bot_posts(topic)) == 1 for topic in topics)
        active = _rereadings_in_an_hour(arena)
        quiet = _rereadings_in_an_hour(arena)
        requests = len(arena.requests(after=0))
        cost = median(cpu(lambda: arena.poll(after=0)) for _ in range(9))
        before = len(arena.faults.log)
        naive = cpu(lambda: [arena.forum.read_last_page(topic) for topic in topics])
        baseline = f"{len(arena.faults.log) - before} requests and {naive:.1f} s for a poll per topic"
    is_met = requests <= SECTIONS and cost < 1
    yield Figure(
        "Idle poll, 1,000 fights in 20 sections", f"{requests} requests, {cost:.2f} s of CPU", baseline, is_met
    )
    measured = f"{quiet} requests an hour, {active} in the hour after all were active"
    yield Figure("Edit sweep", measured, f"{60 * FIGHTS} an hour to read every topic at each poll")


def _rereadings_in_an_hour(arena):
    return sum(not path.startswith("/f") for path in arena.requests(after=60, times=60))


def memory():
    """One section, so that 10,000 polls take minutes and not an hour. A round is played every tenth poll."""
    with arena_with(page_size=25, topics_per_page=50) as arena, TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "tests.bench.resident", arena.write_config(folder, "poll_interval = 60")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as daemon:

            def poll(times):
                print(times, file=daemon.stdin, flush=True)
                return float(daemon.stdout.readline())

            empty = poll(1)
            topics = [arena.open(opening()) for _ in range(FIGHTS)]
            sizes = []
            for topic in topics[: POLLS // 10]:
                sizes.append(poll(10))
                arena.declare_round(topic)
            daemon.stdin.close()
        assert "Passe d’arme" in "".join(post.text for post in arena.bot_posts(topics[-2]))
    warm, last = sizes[len(sizes) // 5], sizes[-1]
    measured = f"{warm:.1f} MB at poll 2,000, {last:.1f} MB at poll 10,000, {max(sizes):.1f} MB at most"
    is_met = max(sizes) < MEMORY_MB and last - warm < DRIFT_MB
    yield Figure("Memory with 1,000 fights", measured, f"{empty:.1f} MB with none", is_met)


def answer():
    """The daemon's own loop, on a clock that moves by what it asks to wait. A real forum adds its response times."""
    sooner, plain = (_answer_delays(pace) for pace in (Pace(), Pace(glances_last=0)))
    measured = f"{mean(sooner):.0f} s on average, {max(sooner):.0f} s at most"
    baseline = f"{mean(plain):.0f} s and {max(plain):.0f} s at the next poll"
    yield Figure("From an answer to the bot's reply", measured, baseline, max(sooner) <= ANSWER_SECONDS)
    sooner, plain = (_idle_day(pace) for pace in (Pace(), Pace(glances_last=0)))
    yield Figure(
        "An idle day, with a question open", f"{sooner} requests", f"{plain} without looking sooner", sooner <= plain
    )


def _answer_delays(pace):
    with arena_with() as arena:
        arena.start(pace=pace)
        delays = []
        for thinking in range(7, 290, 41):
            topic, asked_at = _ask(arena)
            answered_at = asked_at + thinking
            arena.run(answered_at - arena.now)
            arena.say(topic, "Marc", "Voyou")
            delays.append(arena.now - answered_at)
            arena.run(0.001)
            assert "Marc" not in arena.ledger.fights.latest(topic).awaited
        return delays


def _idle_day(pace):
    with arena_with() as arena:
        arena.start(pace=pace)
        _ask(arena)
        arena.poll(after=DAY)
        return len(arena.run(DAY))


def _ask(arena):
    topic = arena.fight()
    arena.say(topic, "Marc", "!action attaque")
    while not arena.ledger.fights.latest(topic).questions:
        asked_at = arena.now
        arena.run(0.001)
    return topic, asked_at
