"""The search for layouts. docs/search.md says what it does."""
