"""The table of a call's states, walked by the transitions themselves."""

import ast
import re
from itertools import pairwise, product
from pathlib import Path
from typing import get_args

import pytest

import sayso.transitions
from sayso.catalog.entries import Api, Endpoint
from sayso.sessions.calls import MOVES, Approval, CallState, Job
from sayso.sessions.draft import Draft
from sayso.sessions.state import Principal, Session
from sayso.sessions.thread import ASK, Call
from sayso.sessions.tries import AccountLink, TryResult
from sayso.settings import Settings
from sayso.transitions import commands, tries, turns
from sayso.transitions.apply import apply
from sayso.transitions.calls import move
from sayso.transitions.proposals import Reply, Verdict

ROOT = Path(__file__).parents[3]
STATES = [state for part in get_args(CallState) for state in get_args(part)]
POST = Api(name="pay", description="", endpoint=Endpoint(url="https://a.test", idempotent=False))
IN_APP = Api(name="ring", description="")


def made(api, *, confirm=False):
    arguments = {"field": "name", "reason": "Needed."}
    call = Call(name=api.name if api else "nothing", arguments=arguments)
    return Verdict(call, api, None if api else "No such API.", Approval() if confirm else None)


def answer(granted, **fields):
    def step(draft):
        request_id = draft.asking.request.id
        apply(draft, commands.Answer(granted, request_id=request_id, **fields))

    return step


def tried(**result):
    def step(draft):
        [job] = draft.open_jobs
        assert tries.begin_try(draft, job.id, job.tries.execution)
        tries.end_try(draft, job.id, job.tries.count, TryResult(**result), wait=0)

    return step


def interrupt(draft):
    apply(draft, commands.Interrupt())


NEEDS_ACCOUNT = tried(error="No.", missing_secret="A", link=AccountLink(provider="p", url="u"))
CONFIRMED = made(POST, confirm=True)

# The calls of one reply, what happens next, and the states that the last of them goes through.
WALKS = [
    ([made(None)], [], "rejected"),
    ([made(IN_APP), made(POST)], [interrupt], "cancelled"),
    ([made(POST)], [tried(status=200)], "running succeeded"),
    ([made(POST)], [tried(error="422")], "running failed"),
    ([made(POST)], [tried(error="Lost.", retryable=True, doubtful=True)], "running unknown"),
    ([made(POST)], [interrupt], "running cancelled"),
    ([made(IN_APP)], [interrupt], "running unknown"),
    (
        [made(POST)],
        [NEEDS_ACCOUNT, answer(True), tried()],
        "running waiting approved running succeeded",
    ),
    ([made(Api(name=ASK, description=""))], [answer(True, value="Ada")], "waiting succeeded"),
    ([CONFIRMED], [answer(False)], "waiting denied"),
    ([CONFIRMED], [interrupt], "waiting cancelled"),
    ([CONFIRMED, CONFIRMED], [answer(True), interrupt], "waiting approved cancelled"),
]


def walk(verdicts, steps):
    session = Session(
        id="s",
        uid="u",
        mode="conversation",
        created_at=0,
        active_at=0,
        principal=Principal(user_id="u1"),
    )
    session.client.takes_batches = True
    draft = Draft.of(session, Settings(), now=0)
    apply(draft, commands.SendMessage("go"))
    turns.begin_turn(draft)
    turns.finish_turn(draft, Reply(draft.planning.turn.id, proposals=[verdicts]))
    for step in steps:
        step(draft)
    return draft.result().thread.window[-1].calls[-1]


def test_every_move_in_the_table_is_made_and_no_other(monkeypatch):
    seen, walked = [], set()

    def note(job, name, value):
        seen.extend([(job.id, value)] * (name == "state"))
        super(Job, job).__setattr__(name, value)

    monkeypatch.setattr(Job, "__setattr__", note)
    for verdicts, steps, expected in WALKS:
        seen.clear()
        call = walk(verdicts, steps)
        states = [state for call_id, state in seen if call_id == call.id]
        assert (states, call.outcome.status) == (expected.split(), states[-1])
        walked |= set(pairwise(["proposed", *states]))
    assert walked == {(state, after) for state, afters in MOVES.items() for after in afters}

    for state, after in set(product(STATES, STATES)) - walked:
        with pytest.raises(RuntimeError):
            move(Job(id="call_1", name="pay", runner="app", state=state), after)


def test_the_manual_shows_this_table():
    rows = re.findall(
        r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M
    )
    shown = {state: set(re.findall(r"\w+", moves)) for state, moves in rows if state in STATES}
    assert shown == {state: MOVES.get(state, set()) for state in STATES}


def test_no_transition_names_a_wire_field():
    """The wires' own names are in camel case, or are among these."""
    wire = re.compile(
        r"\b[a-z]+[A-Z]\w+|Task_\w+|external_resource|action_session_id|action_run|resource_type"
        r"|additional_info|field_name|error_message|\w+(Dialogue|Conversation)\"|jsonrpc"
    )
    for path in Path(sayso.transitions.__file__).parent.glob("*.py"):
        assert wire.findall(ast.unparse(ast.parse(path.read_text())).replace("'", '"')) == [], path
