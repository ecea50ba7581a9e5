"""The ASGI application: `uvicorn api.app:app --port 7860`."""

from api.factory import create_app
from api.settings import Settings

app = create_app(Settings.load())
