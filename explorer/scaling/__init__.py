"""What each calculator costs as its operands grow. Only timing an answer needs torch."""
