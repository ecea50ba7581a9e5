"""One request, as a handler sees it, and the session that it means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from starlette.requests import HTTPConnection

from api.routes.decoding import decode, decode_apart
from api.service import Service
from api.sessions.handle import SessionHandle, checked_session_id, new_session_id, park
from api.work_queue import DisconnectWatch, never_disconnects
from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.rules import Json
from environment.core.world import World

POSITION_HEADER = "X-Episode-Position"
_COOKIE = "panchayat_session"
_MAX_KEY_LENGTH = 255


@dataclass(slots=True)
class Call:
    service: Service
    request: HTTPConnection
    body: bytes = b""
    trusted: bool = True
    disconnect: DisconnectWatch = never_disconnects
    _session: SessionHandle | None = None
    _new_cookie: str | None = None

    @property
    def headers(self) -> Mapping[str, str]:
        return self.request.headers

    async def json(self) -> Any:
        """The body, where none means an empty object."""
        return await self.decoded(decode) if self.body.strip() else {}

    async def decoded(self, decoder: Callable[[bytes], Any]) -> Any:
        return await decode_apart(self.service, decoder, self.body, self.disconnect)

    @property
    def named_session(self) -> str | None:
        named = self.request.query_params.get("session_id", self.headers.get("x-session-id"))
        return None if named is None else checked_session_id(named)

    @property
    def agent_secret(self) -> str:
        return str(self.request.path_params.get("secret", ""))

    @property
    def base_url(self) -> str:
        """The server's address as the caller knows it, which may be a proxy's."""
        own = self.request.base_url
        scheme, host, prefix = (
            self.headers.get(f"x-forwarded-{part}", usual).partition(",")[0].strip()
            for part, usual in (("proto", own.scheme), ("host", own.netloc), ("prefix", own.path))
        )
        return f"{scheme}://{host}{prefix}".rstrip("/")

    async def session(self, world: World | None = None) -> SessionHandle:
        """The one named, or else the cookie's, or else the latest unnamed one from this address."""
        if session_id := self.named_session or self._cookie:
            return self._handle(session_id, world)
        latest = await self.service.shared.follow(self._address_link)
        return self._handle(latest or new_session_id(), world, by_address=True)

    async def reset(
        self, params: ResetParams, world: World | None, render: Callable[[Episode], Json]
    ) -> Json:
        """An unnamed reset gets a session of its own, and parks the caller's one before."""
        if named := self.named_session:
            return await self._handle(named, world).reset(params, render)
        store, own = self.service.shared, new_session_id()
        earlier = await store.follow(self._address_link)
        for session_id in {earlier, self._cookie}:
            await park(store, session_id)
        reply = await self._handle(own, world).reset(params, render)
        if (rival := await store.link(self._address_link, own)) != earlier:
            await park(store, rival)
        self._new_cookie = own
        return reply

    async def keep_to_cookie(self) -> None:
        """If the caller has a cookie, others at its address no longer reach that session."""
        store = self.service.shared
        if self._cookie and await store.follow(self._address_link) == self._cookie:
            await store.link(self._address_link, new_session_id())

    @property
    def idempotency_key(self) -> str:
        key = self.headers.get("idempotency-key", "")
        if len(key) > _MAX_KEY_LENGTH:
            raise PanchayatError(
                "bad_parameters", f"An Idempotency-Key has at most {_MAX_KEY_LENGTH} characters."
            )
        return key

    def reply_headers(self) -> dict[str, str]:
        headers = {}
        if self.trusted and self._session and self._session.position:
            headers[POSITION_HEADER] = self._session.position
        if self._new_cookie:
            headers["Set-Cookie"] = f"{_COOKIE}={self._new_cookie}; Path=/; HttpOnly; SameSite=Lax"
        return headers

    @property
    def _cookie(self) -> str | None:
        cookie = self.request.cookies.get(_COOKIE)
        return checked_session_id(cookie) if cookie else None

    @property
    def _address_link(self) -> str:
        return f"address:{self.request.client.host if self.request.client else ''}"

    def _handle(
        self, session_id: str, world: World | None, by_address: bool = False
    ) -> SessionHandle:
        self._session = SessionHandle(
            self.service,
            self.service.shared,
            session_id,
            world,
            len(self.body),
            self.disconnect,
            expected=self.headers.get(POSITION_HEADER),
            by_address=by_address,
        )
        return self._session
