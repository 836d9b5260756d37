"""What LLM prompt caching saves, what it wastes, and why."""
