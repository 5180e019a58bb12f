"""What a model holds: its columns, heads, neurons and weights."""
