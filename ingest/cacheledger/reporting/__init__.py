"""What people read: queries on the published marts, and their layout."""
