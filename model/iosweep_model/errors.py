"""What can go wrong between a user's parameters and a result."""


class InputError(ValueError):
    """The user's input is wrong. The message is complete, and fit to show without a traceback."""


class ParameterError(InputError):
    """One parameter has a wrong name or value."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name = name
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.name}: {self.problem}"


class ImpossiblePointError(InputError):
    """Each value is valid, but the system cannot have them together. A sweep skips the point."""


class SimulationError(RuntimeError):
    """The simulator failed on one point. Other points are not affected."""
