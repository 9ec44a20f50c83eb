"""The learner for a designer's game, whose features come from the declared state alone."""
