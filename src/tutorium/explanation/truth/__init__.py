"""Whether each sentence of a response is true, by the best evidence at hand."""
