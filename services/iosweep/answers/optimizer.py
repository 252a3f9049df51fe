"""How a search spends its evaluations: exploring, refining and confirming."""

from iosweep.answers.ledger import FRESH_SEEDS, Candidate, Ledger, pareto_front
from iosweep.answers.space import Space

_SHARE_OF_THE_GRID = 20
_FEWEST, _MOST = 400, 1000
_ROUNDS = 50
_SMALLEST_ROUND = 16
_EXPLORING = 0.25
_CONFIRMING_A_FRONT = 0.4
_SPARE_CONFIRMATIONS = 2


def default_budget(space: Space) -> int:
    """A twentieth of the grid, within limits."""
    return min(max(space.count // _SHARE_OF_THE_GRID, _FEWEST), _MOST) * len(space.seeds)


def least_budget(space: Space) -> int:
    return min(space.count, _SMALLEST_ROUND) * len(space.seeds) + 2 * FRESH_SEEDS


class Optimizer:
    """`seed` drives the search's own choices."""

    def __init__(self, ledger: Ledger, seed: int) -> None:
        self._ledger, self._seed = ledger, seed
        self._seeds = len(ledger.space.seeds)
        self._round = max(_SMALLEST_ROUND, ledger.budget // self._seeds // _ROUNDS)
        self.is_exhaustive = ledger.space.count <= self._room(FRESH_SEEDS * _SPARE_CONFIRMATIONS)

    def run(self) -> list[Candidate]:
        """The confirmed winners, best first."""
        ledger = self._ledger
        if self.is_exhaustive:
            ledger.try_out(filter(ledger.is_worth_trying, ledger.space.everywhere()))
        else:
            self._explore()
            self._refine()
        self._confirm()
        return pareto_front(each for each in ledger.tried.values() if each.fresh)

    def _explore(self) -> None:
        from iosweep.answers.exploring import Explorer

        ledger = self._ledger
        explorer = Explorer(ledger, self._seed, at_random=2 * self._round)
        while ledger.spent < _EXPLORING * ledger.budget and not explorer.is_spent and self._size():
            explorer.run_round(self._size())

    def _refine(self) -> None:
        from iosweep.answers.refining import Refiner

        refiner = Refiner(self._ledger, self._seed)
        while True:
            if len(self._ledger.aims.goals) == 1:
                self._confirm()  # or a winner by luck would keep the true one from being tried
            if not (self._size() and refiner.run_round(self._size())):
                return

    def _confirm(self) -> None:
        """The whole front; or, with too little left for that, members from all along it."""
        ledger = self._ledger
        while waiting := [each for each in ledger.front if not each.fresh]:
            count = min(len(waiting), (ledger.budget - ledger.spent) // FRESH_SEEDS)
            if not count:
                return
            step = (len(waiting) - 1) / max(count - 1, 1)
            ledger.confirm([waiting[round(step * at)] for at in range(count)])

    def _size(self) -> int:
        """Of the next round, which must leave enough to confirm the front."""
        ledger = self._ledger
        waiting = sum(not each.fresh for each in ledger.front) + _SPARE_CONFIRMATIONS
        most = max(int(_CONFIRMING_A_FRONT * ledger.budget), FRESH_SEEDS)
        return min(self._round, self._room(min(FRESH_SEEDS * waiting, most)))

    def _room(self, reserve: int) -> int:
        return max(0, (self._ledger.budget - self._ledger.spent - reserve) // self._seeds)
