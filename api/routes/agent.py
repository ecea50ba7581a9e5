"""An agent's own address, which opens one episode's tools and files and nothing else."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import Response

from api.routes import mcp
from api.routes.call import Call
from api.routes.routing import Route
from api.sessions.handle import SessionHandle, agent_link, unknown_agent
from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import Form
from environment.core.rules import Json
from environment.core.world import World


async def invite(call: Call) -> Json:
    Form.read(await call.json())
    session = await call.session()
    has_files = await session.read(lambda episode: bool(episode.files()))
    await call.keep_to_cookie()  # Or its final grade would tell the rest of a group the answer.
    address = f"{call.base_url}/agent/{await session.agent_secret()}"
    return {"mcp_url": f"{address}/mcp"} | ({"files_url": f"{address}/files"} if has_files else {})


async def tools(call: Call) -> Json | Response | None:
    return await mcp.reply_over_http(*await _session_of(call), call)


async def files(call: Call) -> Response:
    session, _ = await _session_of(call)
    headers = {"Content-Disposition": 'attachment; filename="files.zip"'}
    return Response(await session.read(_zipped), headers=headers, media_type="application/zip")


async def _session_of(call: Call) -> tuple[SessionHandle, World]:
    service, secret = call.service, call.agent_secret
    session_id = await service.shared.follow(agent_link(secret))
    held = session_id and await service.shared.get(session_id, renew=False)
    if not session_id or not held or held.agent != secret:
        raise unknown_agent()
    world = service.registry.world_of(held.task_id)
    session = SessionHandle(
        service, service.shared, session_id, world, len(call.body), call.disconnect, agent=secret
    )
    return session, world


def _zipped(episode: Episode) -> bytes:
    if not (texts := episode.files()):
        raise PanchayatError("not_found", f"Task {episode.task.id} has no files.")
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return packed.getvalue()


ROUTES = (
    Route("POST", "/agent/{secret}/mcp", tools, "Call tools", mcp.RpcRequest, needs_token=False),
    Route("GET", "/agent/{secret}/files", files, "Get the files as a ZIP", needs_token=False),
)
