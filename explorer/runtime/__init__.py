"""Running any model: generate, trace, intervene, verify, save and export."""
