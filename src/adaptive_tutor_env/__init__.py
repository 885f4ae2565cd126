"""The module that verifiers and prime import for the id `adaptive-tutor-env`."""

from tutorium.integrations.verifiers import exports

__getattr__ = exports("adaptive-tutor-env")
