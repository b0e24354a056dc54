"""`skyjudge serve`"""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from api.cli.field_options import LensOption, read_lens
from api.cli.options import DataOption, RulesOption, VideoBudgetOption, budget_bytes

_EXIT_WAIT_S = 1


def serve(
    source: Annotated[
        str | None,
        typer.Argument(
            help="A camera (camera:0), an RTSP or MJPEG address, a video file, or `sample`. "
            "Left out: this table's saved camera, or else the sample game.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8620,
    lan: Annotated[bool, typer.Option("--lan", help="Let tablets on this network pair by QR code.")] = False,
    table: Annotated[str, typer.Option(help="The table's name. Its set-up and games are kept under it.")] = "Table 1",
    data: DataOption = None,
    video_gb: VideoBudgetOption = None,
    rules: RulesOption = "efwc",
    lens: LensOption = None,
    review: Annotated[
        Path | None, typer.Option(help="A review's folder, for the queue. Left out: one in --data.")
    ] = None,
    watch: Annotated[
        list[str] | None,
        typer.Option(help="Another table's spectator link, for the page /tables. Once for each table."),
    ] = None,
) -> None:
    """Referee live: watch a camera and serve the referee's screen."""
    import segno

    from api.http.access import Access, Role
    from api.http.server import create_server, listen
    from skyjudge.formats.profiles import load_profile
    from skyjudge.live.table import Table
    from skyjudge.review.hall import Hall
    from skyjudge.store import PAIRING_NAME, Store, default_folder

    profile, hall = load_profile(rules), Hall(watch or [])
    folder = data or default_folder()
    with (
        _ended_by_ctrl_c(),
        listen(port, lan) as listener,
        Store(folder, budget_bytes=budget_bytes(video_gb)) as store,
        Table(store, table, profile, source, read_lens(lens)) as live,
    ):
        port = listener.getsockname()[1]
        access = Access.for_lan(port, folder / PAIRING_NAME) if lan else Access(port)
        typer.echo(f"Watching {live.camera.label}. Games are kept in {folder}.")
        if lan:
            segno.make(access.link(Role.REFEREE)).terminal(compact=True)
            typer.echo(f"The referee's tablet: {access.link(Role.REFEREE)}")
            typer.echo(f"Spectators: {access.link(Role.SPECTATOR)}")
        if review:
            typer.echo(f"The review queue: http://127.0.0.1:{port}/review")
        if watch:
            typer.echo(f"All tables: http://127.0.0.1:{port}/tables")
        typer.echo(f"Open http://127.0.0.1:{port}/ in a browser. Ctrl-C stops.")
        server = create_server(live, access, review_folder=review, hall=hall)
        # A request that Ctrl-C cuts short is no error.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
        server.run([listener])


@contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """The game is saved by now, but Python would wait for any thread that is still making a video."""
    try:
        yield
    except KeyboardInterrupt:
        deadline = threading.Timer(_EXIT_WAIT_S, os._exit, [0])
        deadline.daemon = True
        deadline.start()
