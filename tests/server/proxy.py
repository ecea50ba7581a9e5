"""deploy/nginx.conf on loopback, with a name server in place of Docker's."""

import getpass
import grp
import os
import re
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager

from tests.serving import ROOT, Server, free_port, need, program, running, wait_until

# A pointer to the question's name; type A, class IN, one second to live, four bytes of address.
_ANSWER = bytes.fromhex("c00c 0001 0001 00000001 0004")


@contextmanager
def name_server(address):
    """Answers every question with `address()`. Yields its port."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            query, connection = self.request
            head = query[:2] + bytes.fromhex("8180 0001 0001 0000 0000")
            reply = head + query[12:] + _ANSWER + socket.inet_aton(address())
            connection.sendto(reply, self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@contextmanager
def nginx(folder, ports, address=lambda: "127.0.0.1"):
    """Only the configuration's ports and paths are changed."""
    banner = subprocess.run([program("nginx"), "-v"], capture_output=True, text=True).stderr
    version = tuple(map(int, re.findall(r"\d+", banner)))
    need(version >= (1, 27, 3), "needs nginx 1.27.3 or later")
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    with name_server(address) as dns_port:
        changes = {f"server{n}:7860": f"server{n}:{each}" for n, each in enumerate(ports, 1)} | {
            "listen 7860": f"listen 127.0.0.1:{port}",
            "resolver 127.0.0.11": f"resolver 127.0.0.1:{dns_port}",
            "/tmp/nginx.pid": f"{folder}/nginx.pid",
            "http {": "http {" + "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds),
        }
        config = (ROOT / "deploy" / "nginx.conf").read_text()
        for old, new in changes.items():
            assert config.count(old) == 1
            config = config.replace(old, new)
        (folder / "nginx.conf").write_text(config)
        user = f"user {getpass.getuser()} {grp.getgrgid(os.getgid()).gr_name};"
        flags = ("-c", folder / "nginx.conf", "-e", "stderr", "-g", f"daemon off; {user}")
        with running([program("nginx"), *flags], port) as process:
            front = Server(f"http://127.0.0.1:{port}", process)
            with front.http() as http:
                wait_until(lambda: http.get("/health").is_success)
            yield front
