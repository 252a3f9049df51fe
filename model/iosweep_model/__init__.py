"""The storage model. Internal to iosweep: programs call `iosweep.evaluate`."""

from iosweep_model.declarations import (
    SSD,
    Choice,
    DriveSpeed,
    File,
    Metric,
    Number,
    Parameter,
    ProcessorSpeed,
    Switch,
    Value,
    suggestion,
)
from iosweep_model.errors import ImpossiblePointError, InputError, ParameterError, SimulationError
from iosweep_model.metrics import METRICS
from iosweep_model.parameters import PARAMETERS, PRESETS, parameter_named
from iosweep_model.point import MODEL_VERSION, Point, Resolver, Result, canonical, evaluate
from iosweep_model.workloads import WORKLOADS, Workload

__all__ = [
    "METRICS",
    "MODEL_VERSION",
    "PARAMETERS",
    "PRESETS",
    "SSD",
    "WORKLOADS",
    "Choice",
    "DriveSpeed",
    "File",
    "ImpossiblePointError",
    "InputError",
    "Metric",
    "Number",
    "Parameter",
    "ParameterError",
    "Point",
    "ProcessorSpeed",
    "Resolver",
    "Result",
    "SimulationError",
    "Switch",
    "Value",
    "Workload",
    "canonical",
    "evaluate",
    "parameter_named",
    "suggestion",
]
