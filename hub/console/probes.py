"""The answers that phones expect when they test for the internet, without which they leave the Wi-Fi.

The access point's DNS gives the hub's address for each of `HOSTS`.
"""

from aiohttp import web

HOSTS = (
    *("captive.apple.com", "connectivitycheck.gstatic.com", "connectivitycheck.android.com"),
    *("clients3.google.com", "www.google.com", "play.googleapis.com"),
    *("connect.rom.miui.com", "connectivitycheck.platform.hicloud.com"),
    *("www.msftconnecttest.com", "detectportal.firefox.com"),
)
_APPLE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
_ANSWERS = {
    "/generate_204": "",
    "/gen_204": "",
    "/hotspot-detect.html": _APPLE,
    "/connecttest.txt": "Microsoft Connect Test",
    "/success.txt": "success\n",
}


def probe_routes() -> list[web.RouteDef]:
    return [web.get(path, _answer) for path in _ANSWERS]


async def _answer(request: web.Request) -> web.Response:
    text = _ANSWERS[request.path]
    kind = "text/html" if text is _APPLE else "text/plain"
    return web.Response(text=text, content_type=kind) if text else web.Response(status=204)
