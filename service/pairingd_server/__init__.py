"""The service: REST and gRPC as thin adapters over one core."""
