"""One driver taking over from another."""

from sayso.catalog.entries import Api
from sayso.sessions.calls import Approval
from sayso.sessions.draft import Draft
from sayso.sessions.state import Principal, Session
from sayso.sessions.thread import Call
from sayso.settings import Settings
from sayso.transitions import commands, leases, turns
from sayso.transitions.apply import apply
from sayso.transitions.proposals import Reply, Verdict


def test_a_request_that_a_takeover_opens_can_be_answered_at_once():
    who = Principal(user_id="u1")
    session = Session(id="s", uid="u", mode="goal", created_at=0, active_at=0, principal=who)
    draft = Draft.of(session, Settings(), now=0)
    leases.add_socket(draft, "socket", 0, sees_system=False)
    apply(draft, commands.SendMessage("ring"))
    leases.step(draft, "lost", seconds=60)
    verdict = Verdict(Call(name="ring"), Api(name="ring", description=""), approval=Approval())
    turns.start_calls_early(draft, Reply(draft.planning.turn.id, proposals=[[verdict]]))
    assert draft.asking.request is None

    draft = Draft.of(draft.result(), Settings(), now=draft.lease.until)
    leases.step(draft, "next", seconds=60)
    apply(draft, commands.Answer(granted=True, types=("confirmation",), socket_id="socket"))
    assert [job.name for job in draft.handed] == ["ring"]
