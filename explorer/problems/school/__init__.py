"""School arithmetic with written working: what `trained-scratchpad` is asked and taught."""
