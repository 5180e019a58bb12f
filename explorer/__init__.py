"""Carry Lab: what a transformer pays to do arithmetic."""
