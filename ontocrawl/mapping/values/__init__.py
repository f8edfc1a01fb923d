"""Find what pages say about a member, and which property each part belongs to."""
