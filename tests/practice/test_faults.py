import httpx
import pytest

from forumbot.web.serving import serve
from tests.practice.faults import Fault, Faults
from tests.practice.visitor import Visitor, small_board, texts


def connect(faults):
    return Visitor(faults.board, transport=httpx.WSGITransport(faults), base_url="http://localhost")


@pytest.mark.parametrize(
    ("fault", "failure"), [(Fault.TIMEOUT, httpx.ReadTimeout), (Fault.CUT, httpx.RemoteProtocolError)]
)
def test_the_post_is_there_although_the_answer_never_came(fault, failure):
    faults = Faults(small_board(), stall_seconds=0.5)
    with serve(faults) as url:
        marc = Visitor(faults.board, base_url=url)
        form = marc.reply_form()
        faults.script(fault)
        marc.http.timeout = 0.1 if fault is Fault.TIMEOUT else 5
        with pytest.raises(failure):
            marc.send(form, message="Passé.")
    assert texts(faults.board)[1:] == ["Passé."]
    assert (faults.log[-1].fault, faults.log[-1].post) == (fault, 2)


@pytest.mark.parametrize("fault", [Fault.LATE, Fault.QUEUED])
def test_a_hidden_post_appears_later_behind_newer_ones(fault):
    faults = Faults(small_board(), delay=2)
    marc = connect(faults)
    faults.script(fault)
    assert bool(marc.reply("Lent.").cssselect('a[href^="/viewtopic"]')) == (fault is Fault.LATE)
    faults.board.reply(1, faults.board.member_named("MJ"), "Vif.")
    assert ["Lent." in marc.http.get("/t1-").text for _ in range(3)] == [False, False, True]
    assert texts(faults.board)[1:] == ["Lent.", "Vif."]


def test_faults_before_the_board_post_nothing():
    faults = Faults(small_board(), retry_after=7)
    marc = connect(faults)
    form = marc.reply_form()
    faults.script(Fault.ERROR, Fault.TOO_MANY, Fault.MAINTENANCE, Fault.LOGOUT)
    error, too_many, maintenance, logout = (marc.send(form, message="Perdu.") for _ in range(4))
    assert (error.status_code, too_many.status_code, maintenance.status_code) == (500, 429, 200)
    assert too_many.headers["Retry-After"] == "7"
    assert logout.url.path == "/login"
    assert len(faults.board.posts(1)) == 1
    assert faults.counts.total() == 4


def test_a_scripted_fault_waits_for_a_post_that_the_board_accepts():
    faults = Faults(small_board())
    marc = connect(faults)
    faults.script(Fault.ERROR_AFTER_POST)
    marc.reply("")
    assert not faults.counts
    assert marc.send(marc.reply_form(), message="Passé.").status_code == 500
    assert texts(faults.board)[1:] == ["Passé."]


def test_a_shift_deletes_only_filler():
    board = small_board()
    faults = Faults(board, filler=board.add_member("Badaud"))
    board.reply(1, faults.filler, "Oh !")
    board.reply(1, board.member_named("Marc"), "Je reste.")
    faults.script(Fault.SHIFT)
    connect(faults).get("/t1-")
    assert texts(board)[1:] == ["Je reste."]


def test_a_seed_gives_the_same_faults():
    def run(seed):
        faults = Faults(small_board(), seed=seed, rate=0.5)
        visitor = connect(faults)
        for _ in range(20):
            visitor.get("/t1-")
        return faults.log

    assert run(1) == run(1) != run(2)
