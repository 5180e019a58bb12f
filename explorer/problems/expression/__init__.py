"""Any arithmetic expression, and the working that `expression` writes for it, in plain Python."""
