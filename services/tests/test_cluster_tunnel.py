import random
import socket
from concurrent.futures import ThreadPoolExecutor

from iosweep.cluster.tunnel import Tunnel
from iosweep.errors import ServiceError


def read_all(source):
    with source.makefile("rb") as stream:
        return stream.read()


def test_megabytes_pass_both_ways_and_so_does_the_end_of_input():
    sent = random.Random(1).randbytes(5_000_000)

    def reverse(listener):
        connection, _ = listener.accept()
        with connection:
            connection.sendall(read_all(connection)[::-1])

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        Tunnel(lambda: socket.create_connection(listener.getsockname())) as tunnel,
        ThreadPoolExecutor() as pool,
        socket.create_connection(("127.0.0.1", tunnel.port), timeout=60) as client,
    ):
        pool.submit(reverse, listener)
        client.sendall(sent)
        client.shutdown(socket.SHUT_WR)
        assert read_all(client) == sent[::-1]


def test_a_refusal_hangs_up_quietly_and_is_kept(capsys):
    def refuse():
        raise ServiceError("You may not.")

    with Tunnel(refuse) as tunnel, socket.create_connection(("127.0.0.1", tunnel.port)) as client:
        assert read_all(client) == b""
    assert str(tunnel.failure) == "You may not."
    assert not capsys.readouterr().err
