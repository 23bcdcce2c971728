"""A web server on loopback that stands before ClickHouse, or in its place."""

import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def gateway(answer, certificate=None):
    """Gives its URL. `answer(path, body, authorization)` gives a status, a body and any headers, or None to
    hang up."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.close_connection = True
            if response := answer(self.path, body, self.headers["Authorization"]):
                status, text, *headers = response
                self.send_response(status)
                for name, value in {"Content-Length": len(text), "Connection": "close",
                                    **dict(headers)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def certify(path, authority=None, address=None):
    """Makes the certificate of an authority, or with one, that of a server. Its key is beside it."""
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
               "-days", "2", "-subj", f"/CN={path.stem}", "-out", path, "-keyout", path.with_suffix(".key")]
    if authority:
        command += ["-CA", authority, "-CAkey", authority.with_suffix(".key"), "-addext",
                    f"subjectAltName=IP:{address}", "-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(command, check=True, capture_output=True)
    return path
