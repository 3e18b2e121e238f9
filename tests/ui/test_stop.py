import threading
from functools import partial

from svmviz.learning.progress import checkpoint


def test_a_long_panel_job_can_be_stopped_and_resumed(app, monkeypatch):
    panel, gate = app.open("four-points").panels["perceptron"], threading.Event()
    job = panel.scheduler.job

    def held(work):
        while not gate.wait(0.002):
            checkpoint(0.4)
        return work()

    monkeypatch.setattr(panel.scheduler, "job", lambda result: partial(held, job(result)))
    assert not panel.stop.isVisible()
    with app.hurried():
        app.click((0.5, 0.9))
        app.wait_until(lambda: panel.stop.isVisible() and "40%" in panel.badge.text())
        app.click_on(panel.stop)
    app.click((0.4, 0.1))
    assert (panel.stop.text(), str(panel.view.figure), panel.scheduler.worker.busy) == ("Resume", "Stopped.", False)
    gate.set()
    app.click_on(panel.stop)
    assert panel.result.scene is app.scene
    assert not panel.stop.isVisible()
