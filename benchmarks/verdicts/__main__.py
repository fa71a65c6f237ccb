"""Print how many verdicts are right, can't tell and wrong. Any arguments choose the games by words in their names."""

import sys
from collections import Counter

import joblib

import evenhand
from benchmarks.verdicts.truths import FINE, TRUTHS

SEEDS = range(3)


def marks_of(name: str, seed: int) -> list[tuple[str, str]]:
    """Return a mark for each topic of a game, with what the report said."""
    game, options, truths = TRUTHS[name]
    verdicts = evenhand.report(game, out=None, seed=seed, jobs=1, **options).to_dict()["verdicts"]
    said = {one["topic"]: (one["status"], f"{one['text']} {one['advice']}") for one in verdicts}
    marks = []
    for topic, truth in truths.items():
        status, words = said.get(topic, ("left out", ""))
        is_right = status == FINE if truth == FINE else status == "look at this" and truth in words
        mark = "right" if is_right else "can't tell" if status == "can't tell" else "wrong"
        marks.append((mark, f"{name}, seed {seed}, {topic}: {status}. {words}"))
    return marks


def main(words: list[str]) -> None:
    names = [name for name in TRUTHS if not words or any(word in name for word in words)]
    runs = (joblib.delayed(marks_of)(name, seed) for seed in SEEDS for name in names)
    totals = Counter[str]()
    for marks in joblib.Parallel(n_jobs=-1, return_as="generator")(runs):
        for mark, text in marks:
            totals[mark] += 1
            if mark != "right":
                print(f"{mark}: {text}", flush=True)
    print(f"{len(names)} games on {len(SEEDS)} seeds: {', '.join(f'{count} {mark}' for mark, count in totals.items())}")


if __name__ == "__main__":
    main(sys.argv[1:])
