"""The state machine's task: try a call once, and say whether to try again."""

import math
import random
from dataclasses import replace
from functools import partial

from sayso.actions.thread_operations import obey_endpoint
from sayso.actions.webhook import call_webhook
from sayso.engine.commits import commit
from sayso.engine.spans import try_in_span
from sayso.services import Services
from sayso.sessions.calls import Job
from sayso.sessions.draft import Draft
from sayso.sessions.files import folder
from sayso.sessions.state import Session
from sayso.sessions.tries import TryResult
from sayso.transitions import tries
from sayso.transitions.dispatch import advance

MAX_BACKOFF = 30


def try_action(services: Services, session: Session, call_id: str, execution: int) -> int | None:
    """The seconds to wait before the next try, or None if this execution is to make no other."""
    is_ours = False

    def begin(draft: Draft) -> None:
        nonlocal is_ours
        is_ours = tries.begin_try(draft, call_id, execution)

    session = commit(services, session, begin)
    job = tries.executing_job(session, call_id)
    if job is None or job.tries.execution != execution:
        return None
    if not is_ours:
        # An earlier try is in flight, or died: either way its time must run out first.
        return max(1, math.ceil(job.tries.busy_until - services.clock.now()))

    result = try_in_span(services.settings, session, job, partial(_execute, services, session, job))
    if file := result.file:
        key = f"{folder(session)}results/{job.id}-{job.tries.count}"
        services.files.write(key, file.content, file.media_type)
        result = replace(result, file_key=key)
    if result.missing_secret:
        from sayso.users.connecting import offer_link  # Few apps connect accounts.

        result = replace(result, link=offer_link(services, session, result.missing_secret))
    backoff = min(MAX_BACKOFF, services.settings.action_backoff * 2 ** (job.tries.count - 1))
    wait = max(result.retry_after, random.randint(backoff, 2 * backoff))

    def end(draft: Draft) -> None:
        if tries.end_try(draft, call_id, job.tries.count, result, wait):
            if job.acts:
                obey_endpoint(services, draft, result.data)
            advance(draft)

    session = commit(services, session, end)
    if tries.executing_job(session, call_id):
        return wait
    if job.acts and all(each.id != call_id for each in session.open_jobs):
        services.metric("ActionsFailed" if result.error else "ActionsSucceeded")
    return None


def _execute(services: Services, session: Session, job: Job) -> TryResult:
    """The executors' seam: each sends one try, stores nothing, and raises nothing on purpose."""
    # Most tries are webhooks, so the other executors are imported late.
    if job.endpoint is None:
        from sayso.actions.reader import read_result

        return read_result(services, session, job)
    if job.endpoint.mcp:
        from sayso.actions.mcp_tool import call_tool

        return call_tool(services, session, job, job.endpoint)
    return call_webhook(services, session, job, job.endpoint)
