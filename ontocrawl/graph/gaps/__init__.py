"""What a graph probably lacks, and the command that would bring it."""
