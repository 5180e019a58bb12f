"""What each program costs as its problems grow. Only timing an answer needs torch."""
