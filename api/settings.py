"""Settings, from environment variables or a `.env` file in the working folder."""

from typing import Self

from pydantic import PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from environment.errors import PanchayatError
from environment.registry import Registry


class EnvSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            prefix = cls.model_config.get("env_prefix", "")
            problems = (
                f"{prefix}{str(problem['loc'][0]).upper()}: {problem['msg']}."
                for problem in error.errors()
            )
            raise PanchayatError("bad_settings", " ".join(problems)) from None


class Settings(EnvSettings):
    model_config = SettingsConfigDict(env_prefix="PANCHAYAT_")

    max_sessions: PositiveInt = 20_000
    session_ttl: PositiveFloat = 1800
    max_body_bytes: PositiveInt = 4 * 1024 * 1024

    def registry(self) -> Registry:
        """The tasks on offer, to a server and in process alike."""
        return Registry()
