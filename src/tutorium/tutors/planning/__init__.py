"""The planner: a search over the rest of the episode, played out on imagined students."""
