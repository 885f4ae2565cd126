"""The page's files. They hold no data, so they are served without the token."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse

PAGE = "/web"

_FOLDER = Path(__file__).with_name("static")
# Stated here, since what `mimetypes` says of a script depends on the machine.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {PAGE: _FOLDER / "index.html"} | {
    f"{PAGE}/{file.relative_to(_FOLDER).as_posix()}": file
    for file in _FOLDER.rglob("*")
    if file.suffix in _MEDIA_TYPES and file.name != "index.html"
}
PAGE_PATHS = (*_FILES, f"{PAGE}/")

# Nothing comes from outside, and Trusted Types make the browser refuse to parse a string as markup.
# Framing stays allowed, since that is how a Hugging Face Space shows its page.
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or an upgrade could leave a browser with a mix of modules
}


def add_page(app: FastAPI) -> None:
    for path, file in _FILES.items():

        async def send(request: Request, file: Path = file) -> FileResponse:
            return FileResponse(file, headers=_HEADERS, media_type=_MEDIA_TYPES[file.suffix])

        app.add_route(path, send, include_in_schema=False)
