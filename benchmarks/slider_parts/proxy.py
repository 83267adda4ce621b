"""A loopback proxy that makes the server seem far away."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress


@contextmanager
def distant(port, round_trip):
    """Yield a port that leads to `port`, with half of `round_trip` seconds added each way."""

    async def carry(reader, writer):
        parcels = asyncio.Queue()

        async def deliver():
            while (parcel := await parcels.get())[1]:
                await asyncio.sleep(parcel[0] - time.monotonic())
                writer.write(parcel[1])
            writer.close()

        delivery = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                parcels.put_nowait((time.monotonic() + round_trip / 2, data))
        parcels.put_nowait((0, b""))
        await delivery

    async def connect(from_page, to_page):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(from_page, to_server), carry(from_server, to_page))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(connect, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
