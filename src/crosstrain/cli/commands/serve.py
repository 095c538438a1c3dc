"""The command that opens the browser table."""

import signal
from pathlib import Path

import click

from crosstrain.cli import framework as cli
from crosstrain.cli import terminal
from crosstrain.cli.sources import Sources, find_campaign
from crosstrain.core.errors import Malformed
from crosstrain.game import DEFAULT


@cli.command("serve --demo --lan", "campaign rules")
@click.option("--port", type=click.IntRange(0, 65535), default=8420, show_default=True, help="0 takes any free one.")
@click.option("--lan", is_flag=True, help="Let phones on this network in.")
@click.option("--demo", is_flag=True, help="Play a sample campaign, which you can choose to keep.")
@click.option("--no-browser", is_flag=True, help="Do not open the GM's page.")
def serve(sources: Sources, port: int, lan: bool, demo: bool, no_browser: bool) -> None:
    """Open the table in a browser, for the GM and the players' phones."""
    from crosstrain.web.server import Server

    if demo and sources.campaign_path:
        raise Malformed("--demo makes its own campaign, so it goes without --campaign.")
    path = None if demo else find_campaign(sources.campaign_path)
    with Server(Path(), path, port=port, lan=lan, demo=(sources.rules or DEFAULT) if demo else None) as server:
        if sources.json:
            terminal.write_json({"url": server.gm_url, "lan": server.site.lan_url})
        else:
            for line in server.greeting():
                click.echo(terminal.printable(line))
        if sources.interactive and not no_browser:
            click.launch(server.gm_url)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:  # Not under nohup.
            signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))  # The terminal was closed.
        server.run()
