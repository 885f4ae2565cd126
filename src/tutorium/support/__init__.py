"""Files, progress, pages and checks that every other package uses. Not public."""
