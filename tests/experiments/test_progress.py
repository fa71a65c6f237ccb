import itertools
import time

from evenhand.experiments.session.progress import Progress, Watcher
from evenhand.reports.output.console import TerminalWatcher


class Listener(Watcher):
    def __init__(self):
        self.notes = []

    def note(self, text):
        self.notes.append(text)


def notes_at(seconds_a_step, monkeypatch):
    """Practise 1,000 steps in two parts, on a clock that each step moves on."""
    clock = itertools.count(step=seconds_a_step)
    monkeypatch.setattr("evenhand.experiments.session.progress.time", type("Clock", (), {"monotonic": clock.__next__}))
    progress = Progress(Listener())
    progress.forecast(1000)
    for steps in (2, 998):
        report = progress.practice(steps, 1)
        for _ in range(steps):
            report(1)
    return progress.watcher.notes


def test_the_announced_time_follows_the_measured_pace_and_is_said_once(monkeypatch):
    assert notes_at(0.3, monkeypatch) == ["At this pace, the rest will take roughly 5 minutes."]
    assert notes_at(18, monkeypatch) == ["At this pace, the rest will take roughly 5 hours."]
    assert notes_at(0.001, monkeypatch) == []


def test_a_silence_is_broken_until_the_command_ends(monkeypatch, capsys):
    monkeypatch.setattr("evenhand.reports.output.console.QUIET_SECONDS", 0.01)
    said = ""
    with TerminalWatcher() as watcher:
        watcher.progress(1500, 4000)
        for _ in range(3000):
            said += capsys.readouterr().err
            if "games." in said:
                break
            time.sleep(0.01)
    assert "Still going: 1,500 of 4,000 games." in said
    capsys.readouterr()
    time.sleep(0.05)
    assert not capsys.readouterr().err
