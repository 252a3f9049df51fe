"""Questions put to stored results. The database does the work, and the answers stream."""
