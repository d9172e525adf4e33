from types import SimpleNamespace

import pytest

from workbench.support import progress


@pytest.mark.parametrize(("since_beat", "waited"), [(0.004, 0), (0.03, 0.07), (5, 0)])
def test_work_waits_while_a_beat_is_late_but_not_for_ever(monkeypatch, since_beat, waited):
    slept = []
    clock = SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append)
    clock.perf_counter = clock.monotonic
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "pulse", progress.Pulse())
    progress.pulse.beat()
    clock.sleep(since_beat)
    progress.checkpoint()
    assert slept == [since_beat], "the window's own thread never waits"
    start = progress.work_clock()
    progress.Stop().watch(lambda _: progress.checkpoint(), None)
    assert sum(slept[1:]) == pytest.approx(waited, abs=0.006)
    assert progress.work_clock() == pytest.approx(start), "waiting is no part of a method's cost"
