"""The entry point that OpenEnv's tools look for. The server itself is `tutorium.server`."""
