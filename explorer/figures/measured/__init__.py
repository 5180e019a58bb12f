"""Charts of what was counted, timed or scored."""
