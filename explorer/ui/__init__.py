"""The frame that the pages share, their widgets, caches and background jobs."""
