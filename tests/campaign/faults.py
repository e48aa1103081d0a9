"""Faults to put back into the engine, each with the rule that it must then be seen to break."""

from sayso.protocols import bodies
from sayso.protocols.sockets import server_frames
from sayso.sessions import window
from sayso.sessions.events import InputRequested
from sayso.sessions.state import Planning
from sayso.transitions import proposals, requests, tries
from sayso.transitions.commands import AppResult
from sayso.users.vault import Vault


def store_an_apps_error_as_its_result(patch):
    patch.setattr(bodies.ResultFields, "outcome", property(lambda given: AppResult(given.result)))


def send_a_post_again_after_a_time_out(patch):
    patch.setattr(tries, "_can_try", lambda job: job.tries.count < job.endpoint.attempts)


def keep_only_the_newest_of_the_thread(patch):
    def fit(thread, settings):
        kept = list(thread.window)
        while window.size(kept) > settings.context_characters:
            kept.remove(next(each for each in kept if each.id != thread.last_message))
        return kept

    patch.setattr(window, "fit", fit)


def let_a_second_grant_reach_the_next_request(patch):
    patch.setattr(requests, "QUIET_SECONDS", 0)


def replay_resolved_requests(patch):
    render = server_frames.render

    def as_if_open(services, session, entry, **options):
        if isinstance(entry.event, InputRequested):
            session = session.model_copy(deep=True)
            session.asking.request = entry.event.request
        return render(services, session, entry, **options)

    patch.setattr("sayso.protocols.sockets.courier.render", as_if_open)
    patch.setattr("sayso.protocols.event_stream.listening.render", as_if_open)


def start_a_slow_turn_over_and_over(patch):
    patch.setattr(Planning, "is_slow", property(lambda _: False, lambda *_: None), raising=False)


def let_a_model_loop(patch):
    patch.setattr(proposals, "_repeat_problem", lambda *_: None)


def share_one_credential(patch):
    start = Vault.__init__
    patch.setattr(Vault, "__init__", lambda self, services, _: start(self, services, "everyone"))


FAULTS = [
    (store_an_apps_error_as_its_result, "what is reported is so"),
    (store_an_apps_error_as_its_result, "nothing runs without its role and its dependency"),
    (send_a_post_again_after_a_time_out, "nothing acts twice"),
    (keep_only_the_newest_of_the_thread, "nothing acts twice"),
    (keep_only_the_newest_of_the_thread, "every message is heard"),
    (let_a_second_grant_reach_the_next_request, "nothing runs unapproved"),
    (replay_resolved_requests, "nothing runs unapproved"),
    (start_a_slow_turn_over_and_over, "a slow turn is not started over and over"),
    (let_a_model_loop, "nothing acts twice"),
    (share_one_credential, "nothing reaches another user"),
]

# Only Assisfy's SDK answers with no id, so the other clients would add nothing but time.
_SDK = ("Assisfy's SDK on a socket", "Assisfy's event stream")
ONLY_WITH = {let_a_second_grant_reach_the_next_request: _SDK, replay_resolved_requests: _SDK}
