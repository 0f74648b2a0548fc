"""The messages of openapi/pairingd.proto. `make generate` writes the modules beside this one."""
