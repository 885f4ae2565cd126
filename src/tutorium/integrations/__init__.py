"""Adapters for trainers. Each is imported only when it is used."""
