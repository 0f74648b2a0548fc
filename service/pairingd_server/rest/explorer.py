"""`/docs`: Swagger UI on the OpenAPI document, served from a package so that it works offline."""

from functools import cache
from importlib.resources import files

from fastapi import APIRouter, Response
from fastapi.openapi.docs import get_swagger_ui_html

_MEDIA_TYPES = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}

router = APIRouter(include_in_schema=False)


@router.get("/docs")
async def page() -> Response:
    return get_swagger_ui_html(
        title="pairingd",
        openapi_url="openapi.json",
        swagger_js_url="docs/swagger-ui-bundle.js",
        swagger_css_url="docs/swagger-ui.css",
        swagger_favicon_url="data:,",
    )


@cache
def _read(name: str) -> bytes:
    """Once, so that slow readers share one copy."""
    return files("fastapi_swagger.resources").joinpath(name).read_bytes()


def _serve_asset(name: str, media_type: str) -> None:
    @router.get(f"/docs/{name}")
    async def asset() -> Response:
        return Response(
            _read(name), media_type=media_type, headers={"cache-control": "max-age=3600"}
        )


for _name, _media_type in _MEDIA_TYPES.items():
    _serve_asset(_name, _media_type)
