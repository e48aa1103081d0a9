"""An action's tries. Each is written down before it is sent, so its limits hold across crashes."""

from dataclasses import replace

from sayso.sessions.calls import Job
from sayso.sessions.draft import Draft
from sayso.sessions.events import CallTried
from sayso.sessions.state import Session
from sayso.sessions.tries import TryResult
from sayso.transitions.calls import close_execution
from sayso.transitions.dispatch import EXECUTION_GRACE, advance, ask_to_connect

# Time to sign a request before a try, and to store its result after it.
TRY_MARGIN = 5
MAX_EXECUTIONS = 5
# One try at a `sayso_read`, with all its pages. It changes nothing, so a crash gets it another.
READ_SECONDS = 120
READ_ATTEMPTS = 2
INTERRUPTED = "The request was interrupted. The endpoint may or may not have acted on it."


def executing_job(session: Session, call_id: str) -> Job | None:
    return next((job for job in session.jobs if job.is_executing and job.id == call_id), None)


def _can_try(job: Job) -> bool:
    tries, endpoint = job.tries, job.endpoint
    if tries.stopping or tries.count >= (endpoint.attempts if endpoint else READ_ATTEMPTS):
        return False
    return not (endpoint and endpoint.idempotent is False and tries.doubtful)


def begin_try(session: Draft, call_id: str, execution: int) -> bool:
    """Whether the caller is to send the request now."""
    job = executing_job(session, call_id)
    if not job or job.tries.execution != execution or job.tries.busy_until > session.now:
        return False
    if not _can_try(job):
        _fail(session, job, INTERRUPTED)
        return False
    job.tries.count += 1
    job.tries.doubtful += 1
    longest = job.endpoint.timeout if job.endpoint else READ_SECONDS
    job.tries.busy_until = session.now + longest + TRY_MARGIN
    job.overdue_at = job.tries.busy_until + EXECUTION_GRACE
    return True


def end_try(session: Draft, call_id: str, number: int, result: TryResult, wait: int) -> bool:
    """Whether this ended the call. If so, the caller is to `advance`."""
    job = executing_job(session, call_id)
    if job is None or (job.tries.count == number and not job.tries.busy_until):
        return False
    tries = job.tries
    session.publish(
        CallTried(
            id=call_id,
            number=number,
            status=result.status,
            error=result.error,
            milliseconds=result.milliseconds,
        )
    )
    if result.error and tries.count > number:
        return False  # It is late, and a newer try has taken over.
    tries.doubtful -= not result.doubtful
    can_wait = not (tries.doubtful or tries.stopping or session.thread.has_unseen_message)
    if result.missing_secret and result.link and can_wait:
        ask_to_connect(session, job, result.missing_secret, result.link)
        return False
    if result.retryable and _can_try(job):
        tries.busy_until = 0
        job.overdue_at = session.now + wait + EXECUTION_GRACE
        return False
    count = f" Tried {tries.count} times." if tries.count > 1 else ""
    close_execution(session, job, replace(result, error=result.error and result.error + count))
    return True


def fail_execution(session: Draft, call_id: str, execution: int) -> None:
    """The state machine's catch."""
    job = executing_job(session, call_id)
    if job and job.tries.execution == execution:
        _fail(session, job, INTERRUPTED if job.tries.count else "The request could not be sent.")


def replace_execution(session: Draft, job: Job) -> None:
    """It never started, or died without its catch."""
    job.tries.execution += 1
    job.overdue_at = session.now + EXECUTION_GRACE
    if job.tries.execution >= MAX_EXECUTIONS:
        fail_execution(session, job.id, job.tries.execution)


def _fail(session: Draft, job: Job, error: str) -> None:
    close_execution(session, job, TryResult(error=error))
    advance(session)
