import asyncio
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from web import server


def test_a_pages_own_script_does_not_hide_a_shared_one_of_the_same_name(tmp_path):
    (tmp_path / "controls.js").write_text("// The page's own")

    async def fetched(*paths):
        app = web.Application()
        app.add_routes(server.file_routes(tmp_path, {}))
        async with TestClient(TestServer(app)) as client:
            return [await (await client.get(path)).read() for path in paths]

    own, shared = asyncio.run(fetched("/static/controls.js", "/web/static/controls.js"))
    assert own == b"// The page's own"
    assert shared == (Path(server.__file__).with_name("static") / "controls.js").read_bytes()
