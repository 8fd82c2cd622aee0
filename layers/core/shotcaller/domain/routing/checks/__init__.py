"""What an order must pass before it may allow execution. Where a check fails, the rules abstain."""
