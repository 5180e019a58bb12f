"""Two whole numbers and an operator."""
