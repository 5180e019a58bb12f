"""What is asked: typed text, files, true answers, samples and slices. No torch."""
