"""A network's weights as compiled code reads them, to be changed in place between games."""

from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.game import Game
from evenhand.simcore.records.record import Record
from evenhand.simcore.setups.rulebook import Rulebook
from evenhand.strategies.learned.binding import (
    Ensemble,
    commit,
    ensemble_weights,
    matrix_in,
    rows_by_subject,
    set_sampling,
    weights_of,
)
from evenhand.strategies.learned.network import ExactNetwork, Mix, Network, Plan


class LiveWeights:
    """This is a player's data, as an `Ensemble` is. Engines that seat it see each change."""

    learners = 1

    def __init__(self, network: Network, viewer: Viewer) -> None:
        self._network = network
        self._rows = rows_by_subject(network.features)
        self.weights = weights_of(network, viewer)

    def fitted(self, game: Game, rulebook: Rulebook) -> Record:
        return ensemble_weights([[(self.weights, 1.0)]])

    def follow(self, plan: Plan | None) -> None:
        self._network = self._network.with_plan(plan)
        commit(self.weights.plan, plan, self._rows)

    def sample_by(self, **changes: float) -> None:
        self._network = self._network.with_sampling(**changes)
        set_sampling(self.weights, self._network.sampling)

    def network(self) -> Network:
        """Return the network as it would be saved, with its weights rounded and no plan."""
        return self._as_set().with_plan(None).with_weights(matrix_in(self.weights))

    def exactly(self) -> Ensemble:
        """Return data that makes the very moves that this does now."""
        return Ensemble([Mix.of(ExactNetwork.like(self._as_set(), matrix_in(self.weights)))])

    def _as_set(self) -> Network:
        """Return the network with the two numbers that training changes besides the weights."""
        network = self._network
        plan = network.plan and network.plan.model_copy(update={"share": self.weights.plan.share})
        lookahead = network.lookahead.model_copy(update={"rivalry": self.weights.rivalry})
        return network.model_copy(update={"plan": plan, "lookahead": lookahead})
