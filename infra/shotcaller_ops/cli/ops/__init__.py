"""`shotcaller ops`: an operator's commands, over the admin routes."""

import typer

from shotcaller_ops.cli.ops import audit, credits, dlq, harvest, keys, runs, uncertain, upkeep, users

app = typer.Typer(
    help="Operate the server at SHOTCALLER_URL with an operator's key, or a local stack's saved state.",
    no_args_is_help=True,
)

app.add_typer(users.app, name="users")
app.add_typer(keys.app, name="keys")
app.add_typer(credits.app, name="credits")
app.add_typer(runs.app, name="runs")
app.add_typer(dlq.app, name="dlq")
app.command()(audit.audit)
app.command()(harvest.harvest)
app.add_typer(uncertain.app, name="uncertain")
app.command()(upkeep.reconcile)
app.command()(upkeep.prune)
