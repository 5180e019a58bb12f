"""English word problems: their wording, their generator, and the calculator tool."""
