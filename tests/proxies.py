"""Reverse proxies in front of a test server, on loopback."""

import os
import re
import socket
import tempfile
import textwrap
from contextlib import contextmanager
from pathlib import Path

from tests import programs
from tests.server import free_port, wait_for

ROOT = Path(__file__).parents[1]
CADDYFILE = ROOT / "scripts" / "Caddyfile"

# The least helpful proxy: it holds streams back to compress them, and hides the public host.
_NGINX = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
  access_log off;
  gzip on; gzip_types text/event-stream;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
  uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {
    listen 127.0.0.1:%d;
    location / { proxy_pass %s; proxy_buffering on; proxy_ignore_headers X-Accel-Buffering; }
  }
}
"""


@contextmanager
def _running(folder, port, name, *arguments, env=None):
    log = Path(folder) / "log"
    with log.open("w") as output:
        process = programs.launch(name, *arguments, env=env, cwd=folder, stderr=output)

    def listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(listening, name)
        yield log
    finally:
        process.kill()
        process.wait()


@contextmanager
def buffering_nginx(port, server):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "nginx.conf").write_text(_NGINX % (port, server.url))
        arguments = ("-p", f"{folder}/", "-c", "nginx.conf", "-e", "stderr")
        with _running(folder, port, "nginx", *arguments):
            yield


def _proxy_command():
    [script] = re.findall(r"- \|\n((?: {8}.*\n)+)", (ROOT / "docker-compose.yml").read_text())
    return textwrap.dedent(script).replace("$$", "$").replace("/etc/caddy/", "")


@contextmanager
def caddy(port, server):
    """Caddy as Compose starts it, at the server's base URL, with a certificate of its own making.

    Gives the log and the root certificate.
    """
    local = f"admin off\n\tdefault_bind 127.0.0.1\n\thttp_port {free_port()}"
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "Caddyfile").write_text(CADDYFILE.read_text().replace("admin off", local))
        env = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder) | {
            "CALIBRANT_BASE_URL": server.environment["CALIBRANT_BASE_URL"],
            "PATH": f"{Path(programs.find('caddy')).parent}{os.pathsep}{os.environ['PATH']}",
            "CALIBRANT_UPSTREAM": f"127.0.0.1:{server.port}",
        }
        with _running(folder, port, "sh", "-c", _proxy_command(), env=env) as log:
            wait_for(lambda: "certificate obtained" in log.read_text(), "a certificate")
            yield log, Path(folder) / "caddy/pki/authorities/local/root.crt"
