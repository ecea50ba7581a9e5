"""The floor: bare FastAPI, answering every message with the same ready bytes."""

import os
from pathlib import Path

from fastapi import FastAPI, Request, Response, WebSocket

OBSERVATION = Path(os.environ["FIXED_OBSERVATION"]).read_text()
REPLY = f'{{"type":"observation","data":{{"observation":{OBSERVATION}}}}}'

app = FastAPI()


@app.get("/health")
async def health() -> dict[str, str]:
    return {"status": "healthy"}


@app.post("/village/reset")
@app.post("/village/step")
async def over_http(request: Request) -> Response:
    await request.body()
    return Response(REPLY, media_type="application/json")


@app.websocket("/ws")
async def over_socket(socket: WebSocket) -> None:
    await socket.accept()
    async for _ in socket.iter_text():
        await socket.send_text(REPLY)
