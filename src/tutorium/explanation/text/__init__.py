"""Reading a text: what a reader sees of it, its sentences and its words."""
