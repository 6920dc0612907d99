import logging
import threading
import time

import waitress
from django.conf import settings
from django.urls import reverse
from django.utils.module_loading import import_string

from fbd_engine import hosts, proxies, receiving
from fbd_engine.commands import children, open_installation
from fbd_engine.core import arguments, language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.unfolding import READERS

logger = logging.getLogger(__name__)

#: The first opens the demo's accounts, and returns the lines that say how to sign in. The second lists the
#: examples that are still to be made.
DEMO_ACCOUNTS = "compliance.example.portfolio.prepare_for_visitors"
MISSING_EXAMPLES = "compliance.example.portfolio.missing"
#: Well above the largest table, so that a file a little too large gets our message and not the server's.
LARGEST_REQUEST = 3 * 2**30
THREADS = 8


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd serve", description=_("Migrate, then run the web server and a worker.")
    )
    parser.add_argument(
        "--demo", action="store_true", help=_("add four made-up examples, and accounts to explore them")
    )
    parser.add_argument("--host", default="127.0.0.1", help=_("address to listen on (default: %(default)s)"))
    parser.add_argument("--port", type=int, default=8000, help=_("port to listen on (default: %(default)s)"))
    parser.add_argument("--no-worker", action="store_true", help=_("leave all jobs to “fbd worker”"))
    options = parser.parse_args(argv)
    if not 0 <= options.port <= 65535:
        raise InputError(
            _("--port {port} is not a port. Choose a number up to 65535.").format(port=options.port)
        )
    settings.EXPOSED = settings.EXPOSED or not hosts.is_loopback(options.host)
    if options.demo and settings.EXPOSED:
        raise InputError(
            _(
                "--demo is for this machine only. Leave out --demo, or else --host, FBD_PUBLIC_URL and "
                "FBD_ALLOWED_HOSTS."
            )
        )
    trusted = proxies.parse(settings.TRUSTED_PROXY)

    open_installation()
    from fbd_engine.services import accounts
    from fbd_engine.wsgi import application

    host = f"[{options.host}]" if ":" in options.host else options.host
    settings.ALLOWED_HOSTS.append(host)
    # Files never hold more than half of the threads for long, which leaves the rest to pages and probes.
    READERS.limit(at_once=THREADS // 2, patience=10, table_bytes=4 * 2**30)
    receiving.answer_when_full()
    try:
        server = waitress.create_server(
            proxies.behind(trusted, application),
            listen=f"{host}:{options.port}",
            threads=THREADS,
            max_request_body_size=LARGEST_REQUEST,
            ident="fbd",
            connection_limit=1000,
            asyncore_use_poll=True,
            # Behind TLS, a request is secure unless the proxy says otherwise, so redirects cannot loop.
            url_scheme="https" if settings.BEHIND_TLS else "http",
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            _("Cannot listen on {host}:{port} ({cause}). Choose another --port or --host.").format(
                host=host, port=options.port, cause=error
            )
        ) from error
    # A name such as localhost can give several sockets.
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    address = f"http://{host}:{port}"

    lines = []
    if options.demo:
        lines += import_string(DEMO_ACCOUNTS)()
        if import_string(MISSING_EXAMPLES)():
            lines.append(_("They are being made in the background, which takes about a minute."))
            settings.EXAMPLES_STATE = "making"
            threading.Thread(target=_make_examples, args=(language.current(),), daemon=True).start()
    else:
        accounts.close_demo_accounts()
    if accounts.needs_administrator():
        link = f"{settings.PUBLIC_URL or address}{reverse('setup')}?code={accounts.setup_code()}"
        lines += ["", _("To create the administrator's account, open this link. It works once."), f"  {link}"]
    running = _("Fair-by-Design is running at {address}").format(address=f"{address}/")
    folder = _("Data folder: {folder}").format(folder=settings.DATA_DIR)
    print("\n".join(["", running, folder, *lines, "", _("Press Ctrl+C to stop.")]), flush=True)
    threading.Thread(
        target=_keep_a_worker, args=("schedule" if options.no_worker else "all",), daemon=True
    ).start()
    server.run()
    return 0


def _make_examples(code: str) -> None:
    with children.running("make-examples", "--language", code) as child:
        settings.EXAMPLES_STATE = "failed" if child.wait() else ""


def _keep_a_worker(duties: str) -> None:
    while True:
        with children.running("worker", "--child", duties) as worker:
            logger.warning("The worker ended with status %s, and is being restarted", worker.wait())
        time.sleep(1)
