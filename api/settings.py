"""Settings, from environment variables or a `.env` file in the working folder."""

import logging
import re
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)

from environment.core.errors import PanchayatError
from environment.core.registry import Registry
from environment.loading import load_registry, warn_of_refusals
from environment.settings import read_settings

_PREFIX = "PANCHAYAT_"
# Compose's own setting, and what Kubernetes sets for a service whose name begins with ours.
_SET_BY_OTHERS = re.compile(
    r"PANCHAYAT_ADDRESS=|\w+_PORT=(tcp|udp|sctp)://"
    r"|\w+_(SERVICE_HOST|SERVICE_PORT\w*|PORT_\d+_(TCP|UDP|SCTP)\w*)="
)
_SECRET_WORD = re.compile("tok|key|seal|secret|pass|auth|bearer|cred")
_TOKEN_PATTERN = "[!-~]+"
_ORIGIN_PATTERN = r"\*|[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+"


class Settings(BaseModel):
    max_sessions: PositiveInt = 20_000
    max_session_bytes: PositiveInt = 2 * 1024**3
    session_ttl: PositiveFloat = 1800
    # Longer than a proxy keeps an idle connection, so that it never reuses a closed one.
    client_timeout: PositiveInt = 75
    max_body_bytes: PositiveInt = 4 * 1024**2
    store_url: SecretStr | None = None
    api_token: SecretStr | None = None
    allowed_origins: tuple[str, ...] = ()
    second_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    task_dir: Path | None = None
    seal_key: SecretStr | None = None

    @classmethod
    @cache
    def load(cls) -> Self:
        found = read_settings(_PREFIX)
        given = {
            name.removeprefix(_PREFIX).lower(): value
            for name, value in found.items()
            if not _SET_BY_OTHERS.match(f"{name}={value}")
        }
        for name in sorted(given.keys() - cls.model_fields.keys()):
            _report_unknown(name)
        try:
            settings = cls.model_validate(given)
        except ValidationError as error:
            problems = (
                f"PANCHAYAT_{str(problem['loc'][0]).upper()}: "
                f"{problem['msg'].removeprefix('Value error, ')}."
                for problem in error.errors()
            )
            raise PanchayatError("bad_settings", " ".join(problems)) from None
        if settings.seal_key is not None and settings.api_token is None:
            raise PanchayatError(
                "bad_settings",
                "A server with PANCHAYAT_SEAL_KEY needs PANCHAYAT_API_TOKEN too: "
                "without it, /rollout gives anyone the answers to the sealed cases.",
            )
        return settings

    @field_validator("store_url")
    @classmethod
    def _check_store(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        with suppress(ValueError):  # From a bad port, in words that could hold the password.
            parts = urlsplit(url.get_secret_value())
            if parts.scheme in ("redis", "rediss", "unix") and parts.port != 0:
                return url
        raise ValueError("It should look like redis://host:6379, or use rediss:// or unix://")

    @field_validator("api_token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token is not None and not re.fullmatch(_TOKEN_PATTERN, token.get_secret_value()):
            raise ValueError("It goes in a header, so it should be ASCII with no spaces")
        return token

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _split_origins(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        origins = [origin.rstrip("/") for origin in given.lower().replace(",", " ").split()]
        if not all(re.fullmatch(_ORIGIN_PATTERN, origin) for origin in origins):
            raise ValueError("It should look like https://example.org,http://localhost:3000, or *")
        return origins

    def registry(self) -> Registry:
        key = self.seal_key.get_secret_value() if self.seal_key else None
        return warn_of_refusals(load_registry(self.task_dir, key))


def _report_unknown(name: str) -> None:
    """A name that may be meant for a secret stops the server, which would otherwise be open."""
    secrets = ("api_token", "seal_key")
    is_secret = _SECRET_WORD.search(name) or get_close_matches(name, (*secrets, "token"), 1, 0.7)
    [nearest] = get_close_matches(name, secrets if is_secret else Settings.model_fields, 1, 0)
    problem = f"Unknown setting {_PREFIX}{name.upper()}. Nearest valid: {_PREFIX}{nearest.upper()}."
    if is_secret:
        raise PanchayatError("bad_settings", f"{problem} Rename it or unset it.")
    logging.getLogger("panchayat").warning(problem)
