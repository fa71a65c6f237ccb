"""A learner as the league passes it on: its network, and how it came to be."""

from dataclasses import dataclass, replace

from evenhand.strategies.learned.network import Network, Plan


@dataclass(frozen=True)
class Snapshot:
    moves: int  # Those that it had practised by then.
    network: Network


@dataclass(frozen=True)
class Lineage:
    network: Network
    moves: int = 0
    plans: tuple[str, ...] = ()  # Those by which it clearly beat plain practice, in words.
    snapshots: tuple[Snapshot, ...] = ()
    openings: tuple[str, ...] = ()  # Those of the plans that are a line of first moves.

    def after(self, moves: int, network: Network) -> "Lineage":
        """Return the lineage after so many more moves of practice."""
        moves += self.moves
        return replace(self, network=network, moves=moves, snapshots=(*self.snapshots, Snapshot(moves, network)))

    def owing_to(self, plan: Plan) -> "Lineage":
        if plan.about in self.plans:
            return self
        openings = (*self.openings, plan.about) if plan.line else self.openings
        return replace(self, plans=(*self.plans, plan.about), openings=openings)

    def with_network(self, network: Network) -> "Lineage":
        return replace(self, network=network)
