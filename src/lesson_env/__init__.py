"""The module that verifiers and prime import for the id `lesson-env`."""

from tutorium.integrations.verifiers import exports

__getattr__ = exports("lesson-env")
