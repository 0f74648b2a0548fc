"""Archives: encrypted segments, their uploads and their search."""
