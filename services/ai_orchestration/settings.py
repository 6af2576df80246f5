from decimal import Decimal

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from db.errors import SetupError


class ModelSettings(BaseSettings):
    """Each is an environment variable, in capitals. docs/models.md describes them."""

    model_config = SettingsConfigDict(env_ignore_empty=True, hide_input_in_errors=True)

    name: str | None = Field(None, alias="talentflow_model")
    silence_seconds: float = Field(10, gt=0, alias="talentflow_model_silence_seconds")
    turn_seconds: float = Field(45, gt=0, alias="talentflow_model_turn_seconds")
    turn_requests: int = Field(6, ge=1, alias="talentflow_model_turn_requests")
    turn_tool_calls: int = Field(12, ge=1, alias="talentflow_model_turn_tool_calls")
    turn_tokens: int = Field(100_000, ge=1, alias="talentflow_model_turn_tokens")
    output_tokens: int = Field(4_000, ge=1, alias="talentflow_model_output_tokens")
    daily_tokens: int = Field(10_000_000, ge=0, alias="talentflow_model_daily_tokens")
    daily_usd: Decimal = Field(Decimal(25), ge=0, alias="talentflow_model_daily_usd")
    pause_after_failures: int = Field(3, ge=1, alias="talentflow_model_pause_after_failures")
    pause_seconds: float = Field(60, gt=0, alias="talentflow_model_pause_seconds")

    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None
    azure_openai_api_key: SecretStr | None = None
    azure_openai_endpoint: str | None = None
    openai_api_version: str | None = None
    anthropic_api_key: SecretStr | None = None
    anthropic_base_url: str | None = None


def load_model_settings() -> ModelSettings:
    try:
        return ModelSettings()
    except ValidationError as errors:
        problems = (f"{str(error['loc'][0]).upper()}: {error['msg']}." for error in errors.errors())
        raise SetupError(" ".join(problems)) from None
