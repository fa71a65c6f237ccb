"""Distances around the blockers, by a breadth-first search that can stop early and go on later."""

from simcore.games.patrimonia.components import MAX_SECTIONS, Rules
from simcore.kit import Array, Int16, Record, size

FAR = 10_000


class Chart(Record):
    """The sections found so far from one origin, nearest first. A blocked bridge is found, but leads nowhere."""

    found: int
    followed: int  # how many of them have had their links followed
    order: Array[Int16] = size(MAX_SECTIONS + 1)
    steps: Array[Int16] = size(MAX_SECTIONS, fill=FAR)
    previous: Array[Int16] = size(MAX_SECTIONS)

    def begin(self, origin: int) -> None:
        """Clearing only what was found costs less than clearing the whole board."""
        for index in range(self.found):
            self.steps[self.order[index]] = FAR
        self.order[0], self.steps[origin], self.previous[origin] = origin, 0, origin
        self.found, self.followed = 1, 0

    def frontier(self) -> int:
        """The steps to the nearest section that has not been followed, or FAR."""
        return self.steps[self.order[self.followed]] if self.followed < self.found else FAR

    def follow(self, rules: Rules, blocked: Array[bool]) -> int:
        """Follow that section's links, and return it. A boat may leave a blocked bridge that it lies on."""
        here = self.order[self.followed]
        if not blocked[here] or self.followed == 0:
            section, steps = rules.section[here], self.steps[here] + 1
            self._find(section.links[0], here, steps)
            self._find(section.links[1], here, steps)
            for link in range(2, section.degree):
                self._find(section.links[link], here, steps)
        self.followed += 1
        return here

    def _find(self, section: int, previous: int, steps: int) -> None:
        """Written without a branch, which would be mispredicted half of the time."""
        old_steps, old_previous = self.steps[section], self.previous[section]
        is_new = old_steps == FAR
        self.order[self.found] = section
        self.found += is_new
        self.steps[section] = min(old_steps, steps)
        self.previous[section] = old_previous + is_new * (previous - old_previous)
