"""Looks for layouts that beat the built-in ones.

The strategy is in `evolving`, and knows its kernels only through a `Runner`. `compiled/` is the
runner for a user's file, and `command` joins the two.
"""
