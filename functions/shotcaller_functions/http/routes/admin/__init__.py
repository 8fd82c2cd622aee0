"""The operators' routes. Each router depends on `require_operator`."""
