"""One training loop, and one module for each task that it can learn."""
