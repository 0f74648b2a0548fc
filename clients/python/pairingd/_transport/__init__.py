"""The client's input and output: REST, gRPC, and the drivers that wait on them."""
