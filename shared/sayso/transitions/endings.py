"""How requests, work and sessions come to an end."""

from sayso.sessions.draft import Draft
from sayso.sessions.events import EndStatus, Fault, InputResolved, Resolution, SessionEnded
from sayso.sessions.state import End
from sayso.sessions.tries import TryResult
from sayso.transitions.calls import (
    cancel_unstarted,
    close,
    close_execution,
    close_with_result,
    give_up_on_app,
)
from sayso.transitions.commands import Finish


def close_request(session: Draft, resolution: Resolution) -> None:
    if request := session.asking.request:
        session.asking.request = None
        # An approval's calls speak for themselves.
        question = request.reason if session.client.follows_calls and not request.calls else ""
        session.publish(InputResolved(id=request.id, resolution=resolution, question=question))


def stop_work(session: Draft, reason: str) -> None:
    """Nothing new starts. A try that is in flight cannot be recalled, so it is left to report."""
    close_request(session, "withdrawn")
    give_up_on_app(session, reason, "cancel")
    cancel_unstarted(session, reason, "cancel")
    for job in session.open_jobs:
        job.tries.stopping = True
        if job.tries.busy_until <= session.now:
            close_execution(session, job, TryResult(error=reason))
    session.planning.turn = session.asking.granted_id = None
    session.planning.due = False
    session.planning.searches = []
    session.thread.seen = session.thread.last_message


def finish(session: Draft, command: Finish) -> None:
    """The app says how the task went, which is all that it says of a terminal call."""
    error = command.error
    handed = session.handed
    if error is not None and len(handed) == 1:
        close_with_result(session, handed[0], "failed", {"error": error})
    elif error is None and [job.final for job in handed] == [True]:
        if command.may_be_refusal:
            give_up_on_app(session, "The app does not say whether its user refused it.", "silence")
        else:
            close(session, handed[0], "succeeded", '"The app finished the task."')
    elif error is None and not handed and session.last_call_failed:
        error = "The task's last call did not succeed."
    if error is None:
        end_by_app(session, "finished", "The task is done.")
    else:
        end_by_app(session, "failed", error)


def end_by_app(session: Draft, status: EndStatus, message: str) -> None:
    reason = "The app had it, and ended the task without saying whether it ran."
    for job in session.handed:
        close(session, job, "cancelled", reason, "cancel")
    end(session, status, message)


def end(session: Draft, status: EndStatus, message: str, fault: Fault | None = None) -> None:
    if session.end:
        return
    stop_work(session, "The session ended.")
    session.end = End(status=status, message=message)
    session.models.sealed = None
    if not session.policy.has_listeners:
        # There are no frames to post, and the archive need not wait for an abandoned turn.
        session.lease = None
    session.publish(SessionEnded(status=status, message=message, fault=fault))
