from dataclasses import replace

from linreg_gui.gui.state.follower import Follower


def test_prose_follows_a_drag_at_its_own_pace_and_ends_on_the_last_fit(user):
    state, seen = user.state, []
    Follower(
        user.window, state, lambda now, _: now.result, seen.append, lambda _: None, low_priority=True
    ).refresh()

    def drag_to(noise):
        state.edit("Noise", state.document.regenerated(replace(state.document.source, noise=noise)), "drag")

    for noise in range(1, 20):
        drag_to(noise)
    assert len(seen) == 1
    user.qtbot.waitUntil(lambda: seen[-1] is state.result)
    drag_to(30)
    state.end_gesture()
    assert len(seen) == 3 and seen[-1] is state.result
