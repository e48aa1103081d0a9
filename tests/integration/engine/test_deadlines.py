"""What the sweeper does: lost work, idle sessions and retention."""

import pytest
from botocore.exceptions import EndpointConnectionError

from sayso.testing import Gate, call, say, tag
from tests.support.shop import MovableClock, grant, ids, items, objects, with_results


@pytest.fixture(scope="module")
def stack_options(stack_options):
    return stack_options | {"clock": MovableClock()}


def later(stack, seconds):
    stack.wait_until_idle()
    stack.clock.ahead += seconds
    stack.invoke("sweep", {})
    stack.wait_until_idle()


def losing(operation):
    def hook(call):
        if call.operation == operation:
            raise EndpointConnectionError(endpoint_url="lost")

    return hook


def test_a_lost_wake_up_is_made_good(stack, model):
    model.add("Here.")
    socket = stack.converse()
    socket.until("started")
    stack.wait_until_idle()
    with stack.aws_calls.before(losing("Invoke")):
        stack.post(
            f"/sessions/{socket.session['sessionId']}/frames", type="userMessage", content="hi"
        )
    assert model.chat_requests == []
    later(stack, 20)
    socket.until("assistantMessage", content="Here.")


def test_a_lost_execution_is_started_again(stack, model, webhook):
    model.add(tag("PING"), "Up.")
    socket = stack.converse()
    with stack.aws_calls.before(losing("StartExecution")):
        socket.say("ping")
        socket.until("action_run")
    later(stack, 70)
    socket.until("assistantMessage", content="Up.")
    assert len(webhook.requests) == 1


def test_a_lost_archive_is_written(stack, model):
    model.add("An answer.")
    with stack.aws_calls.before(losing("PutObject")):
        assert stack.start("why?", sessionId="unarchived")["status"] == "Task_Question"
    later(stack, 20)
    assert "UserData/u1/unarchived.json" in objects(stack)


def test_a_message_does_not_wait_for_ever_behind_a_silent_app(stack, model):
    model.add(tag("listThemes"), "Never mind.")
    socket = stack.converse()
    socket.say("themes")
    socket.until("apiCall")
    socket.say("hello?")
    socket.send("ping")
    socket.until("pong")
    later(stack, 35)
    socket.until("assistantMessage", content="Never mind.")


def test_a_model_that_never_ends_is_timed_out(stack, model):
    model.add(say("So", Gate()))
    socket = stack.converse()
    socket.say("hello")
    socket.until("textDelta")
    stack.clock.ahead += 121
    assert "turn_time_out" in socket.until("error")["message"]


def test_an_idle_task_is_cancelled_then_erased(stack, model):
    model.add(call("listThemes"))
    answer = stack.start("forgettable", sessionId="idle", chat_model_config=model.chat_config())
    assert stack.services().store.load("idle").models.sealed
    later(stack, 3610)
    assert stack.services().store.load("idle").models.sealed is None
    assert "UserData/u1/idle.json" in objects(stack)
    late = stack.post("/handleApiResponse", with_results(answer, []))
    assert (late["status"], "expired" in late["data"]["msg"]) == ("Task_Cancelled", True)

    later(stack, 30 * 24 * 3600)
    assert "forgettable" not in str([items(stack), objects(stack)])
    later(stack, 2 * 3600)
    assert stack.services().store.load("idle") is None


def test_a_turn_starts_by_a_direct_invocation(stack, model):
    model.add("Here.")
    with stack.aws_calls.record() as calls:
        socket = stack.converse()
        # A worker that is still greeting the socket would take the turn, with no invocation.
        stack.wait_until_idle()
        socket.say("hi")
        socket.until("assistantMessage")
    assert ("socket_message", "Invoke") in {(each.function, each.operation) for each in calls}
    assert "sqs" not in {each.service for each in calls}


def test_a_session_that_is_due_too_soon_does_not_stay_due(stack):
    store, now = stack.services().store, stack.clock.now()
    session = store.load(stack.create_session()["sessionId"])
    store.save(session, session.model_copy(deep=True), now - 10)
    assert session.id in dict(store.due(now))
    later(stack, 0)
    assert session.id not in dict(store.due(now))


def test_a_turn_that_keeps_crashing_ends_in_one_error(stack, model):
    socket = stack.converse(chat_model_config=model.chat_config())
    socket.until("started")
    services, session_id = stack.services(), socket.session["sessionId"]
    with stack.aws_calls.before(losing("Decrypt")):
        socket.say("hello")
        socket.send("ping")
        socket.until("pong")
        for _ in range(services.settings.max_iteration_count):
            later(stack, 20)
    assert socket.until("error", code="step_limit")["final"]
    assert services.store.load(session_id).status == "idle"


def test_a_late_grant_with_no_id_does_not_reach_the_request_after_its_own(stack, model, webhook):
    model.add(call("DELETE", {"email": "a@b.c"}), call("DELETE", {"email": "d@e.f"}), "Deleted.")
    first = stack.start("delete me", capabilities=["input"])
    later(stack, stack.services().settings.input_time_out + 20)
    waiting = stack.read_session(first["sessionId"])["pendingRequest"]
    assert waiting["additional_info"]["arguments"] == {"email": "d@e.f"}
    late = ids(first) | {"granted": True, "resource_type": "admin_permission_request"}
    assert (stack.http.post("/respond", json=late).status_code, webhook.requests) == (409, [])
    assert stack.post("/respond", ids(first) | grant(waiting))["status"] == "Task_Finished"
