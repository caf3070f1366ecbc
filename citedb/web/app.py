"""The site, put together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from citedb.settings.root import Settings
from citedb.store.database import read_engine
from citedb.web import deciding, files, pages, reading
from citedb.web.failures import explain_failures
from citedb.web.guard import Guard
from citedb.web.site import Services, Site


def create_app(settings: Settings, services: Services) -> FastAPI:
    app = FastAPI(
        title="citedb",
        summary="Papers, citations and their curation.",
        version=version("citedb"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = Site(read_engine(settings.db), settings, services)
    for router in (pages.router, files.router, deciding.forms):
        app.include_router(router)
    for router in (reading.router, deciding.api):
        app.include_router(router, prefix="/api")
    app.mount("/static", StaticFiles(packages=[("citedb.web", "static")]))
    explain_failures(app)
    app.add_middleware(Guard, settings=settings.web)
    return app
