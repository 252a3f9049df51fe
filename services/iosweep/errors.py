"""Failures that are not the user's input, which is `iosweep_model.InputError`."""


class ServiceError(RuntimeError):
    """A database, Ray, MLflow or Kubernetes failed. The message is complete and holds no secret."""
