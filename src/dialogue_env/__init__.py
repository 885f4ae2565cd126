"""The module that verifiers and prime import for the id `dialogue-env`."""

from tutorium.integrations.verifiers import exports

__getattr__ = exports("dialogue-env")
