"""A relay on loopback between a service and its database, which a test may stall or cut."""

import asyncio
import threading
from contextlib import suppress


class Relay:
    """A context manager. What it holds back during a stall, it delivers afterwards."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.connections = 0
        self._writers = set()
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._serve, "127.0.0.1", 0)
        )
        self.port = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._call(self._server.close)
        self.cut()
        self.resume()
        asyncio.run_coroutine_threadsafe(self._drain(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def stall(self):
        self._call(self._flowing.clear)

    def resume(self):
        self._call(self._flowing.set)

    def cut(self):
        self._call(lambda: [writer.transport.abort() for writer in self._writers])

    def _call(self, step):
        async def run():
            step()

        asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    async def _drain(self):
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    async def _serve(self, reader, writer):
        self.connections += 1
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
        except OSError:
            writer.close()
            return
        self._writers |= {writer, far_writer}
        await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))
        self._writers -= {writer, far_writer}

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                await self._flowing.wait()
                if writer.is_closing():
                    break
                writer.write(data)
        await self._flowing.wait()
        writer.close()
