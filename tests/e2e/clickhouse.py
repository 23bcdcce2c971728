"""A ClickHouse server of the tests' own, on loopback."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from harness import ROOT

PASSWORDS = {"writer": "w: &%\\é+secret", "reader": "reader-secret"}

CONFIG = """\
<yandex>
  <logger><level>warning</level><console>1</console></logger>
  <listen_host>127.0.0.1</listen_host>
  <http_port>{port}</http_port>
  <path>{folder}/data/</path>
  <mark_cache_size>5368709120</mark_cache_size>
  <profiles>
    <default>
      <max_threads>2</max_threads>
      <background_pool_size>2</background_pool_size>
      <background_schedule_pool_size>1</background_schedule_pool_size>
      <output_format_json_quote_64bit_integers>0</output_format_json_quote_64bit_integers>
    </default>
    <reading><max_threads>2</max_threads><readonly>1</readonly></reading>
  </profiles>
  <quotas><default/></quotas>
  <users>{users}</users>
  {more}
</yandex>
"""


def user(name, profile):
    return (f"<{name}><password><![CDATA[{PASSWORDS[name]}]]></password><profile>{profile}</profile>"
            f"<quota>default</quota><networks><ip>127.0.0.1</ip></networks></{name}>")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    def post(self, path, body, authorization):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("POST", path, body, {"Authorization": authorization})
            response = connection.getresponse()
            return response.status, response.read()

    def post_part(self, path, body, size, authorization):
        """As a client that dies after `size` bytes of its body. Returns once the server is done."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=300) as connection:
            connection.sendall(f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                               f"Authorization: {authorization}\r\n"
                               f"Content-Length: {len(body)}\r\n\r\n".encode() + body[:size])
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1)

    def execute(self, sql):
        secret = base64.b64encode(f"writer:{PASSWORDS['writer']}".encode()).decode()
        status, body = self.post("/", sql.encode(), f"Basic {secret}")
        assert status == 200, body
        return body

    def rows(self, sql):
        lines = self.execute(sql + " FORMAT JSONEachRow")
        return [tuple(json.loads(line).values()) for line in lines.splitlines()]

    def is_up(self):
        try:
            return self.rows("SELECT 1") == [(1,)]
        except OSError:
            return False


@contextmanager
def running(command, log, is_up):
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=log.parent, stdin=subprocess.DEVNULL, stdout=output,
                                   stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not is_up():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def started(folder, more=""):
    places = [os.environ["PATH"], "/usr/sbin", str(ROOT / "build/unpacked/usr/sbin")]
    program = shutil.which("clickhouse-server", path=os.pathsep.join(places))
    assert program, "there is no clickhouse-server. scripts/test unpacks Debian's"
    server = Server(free_port())
    config = folder / "config.xml"
    config.write_text(CONFIG.format(port=server.port, folder=folder, more=more,
                                    users=user("writer", "default") + user("reader", "reading")))
    with running([program, f"--config-file={config}"], folder / "server.log", server.is_up):
        yield server


@contextmanager
def started_with_zookeeper(folder):
    """A server that can hold replicated tables."""
    port = free_port()
    (folder / "zoo.cfg").write_text(f"clientPortAddress=127.0.0.1\nclientPort={port}\ndataDir={folder}/zoo\n"
                                    "admin.enableServer=false\n")

    def is_up():
        """It listens some time before it serves."""
        try:
            with socket.create_connection(("127.0.0.1", port), timeout=5) as probe:
                probe.sendall(b"srvr")
                return b"Mode:" in probe.makefile("rb").read()
        except OSError:
            return False

    command = ["java", "-cp", "/usr/share/java/zookeeper.jar",
               "org.apache.zookeeper.server.ZooKeeperServerMain", folder / "zoo.cfg"]
    more = (f"<zookeeper><node><host>127.0.0.1</host><port>{port}</port></node></zookeeper>"
            f"<tcp_port>{free_port()}</tcp_port><interserver_http_host>127.0.0.1</interserver_http_host>"
            f"<interserver_http_port>{free_port()}</interserver_http_port>")
    with running(command, folder / "zoo.log", is_up), started(folder, more) as server:
        yield server
