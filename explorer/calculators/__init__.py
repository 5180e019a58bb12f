"""The calculators, one to a file, and the reading and writing that they share."""
