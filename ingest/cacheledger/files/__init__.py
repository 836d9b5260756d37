"""What every reader stands on: a file as lines, JSON values or table rows."""
