"""The service: REST and gRPC as thin adapters over one life of a request."""
