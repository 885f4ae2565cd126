"""The module that verifiers and prime import for the id `teaching-env`."""

from tutorium.integrations.verifiers import exports

__getattr__ = exports("teaching-env")
