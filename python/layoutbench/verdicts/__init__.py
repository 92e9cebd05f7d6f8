"""Decides what the times of a result say. `judging.judge` gathers all of it."""
