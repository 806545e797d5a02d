"""The `init` command: a commented config that runs as it is."""
