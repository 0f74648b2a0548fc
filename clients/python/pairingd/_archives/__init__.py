"""Archives: the input and output around the operations, whose logic is in Rust."""
