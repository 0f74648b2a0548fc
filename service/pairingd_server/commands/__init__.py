"""The subcommands that run and administer a service."""
