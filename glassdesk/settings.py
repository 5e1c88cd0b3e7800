"""Settings. A flag beats the environment, which beats `config.toml` in the home folder."""

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource, SettingsConfigDict, SettingsError
from pydantic_settings import PydanticBaseSettingsSource as Source

from glassdesk.errors import GlassdeskError, UnknownNameError

PREFIX = "GLASSDESK_"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _in_any_case(cls, value: object, field: ValidationInfo) -> object:
        is_choice = isinstance(value, str) and cls.model_fields[field.field_name or ""].annotation is not str
        return str(value).lower() if is_choice else value


class AccountSettings(Section):
    cash: float = Field(default=1_000_000, ge=0, le=1e12)
    fee_bp: float = Field(default=10, ge=0, le=1000)
    fee_per_order: float = Field(default=0, ge=0, le=1e6)
    fractional: bool | Literal["auto"] = "auto"
    stop: bool = True


class TrainingSettings(Section):
    steps: int = Field(default=200_000, ge=1, le=1_000_000_000)
    seed: int = Field(default=0, ge=0, lt=2**32)
    eta: Annotated[float, Field(ge=0, le=10_000)] | Literal["auto"] = "auto"
    stay_share: float = Field(default=0.85, gt=0, lt=1)
    controller_updates: int = Field(default=600, ge=20, le=10_000)
    weights: Literal["sparsemax", "softmax"] = "sparsemax"
    temperature: float = Field(default=1, ge=0.05, le=20)


class GoalSettings(Section):
    steps: int = Field(default=5_000_000, ge=1, le=1_000_000_000)
    eta: Annotated[float, Field(ge=0, le=100)] | Literal["auto"] = "auto"
    risk_penalty: float = Field(default=0, ge=0, le=5)


class HardwareSettings(Section):
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"


class AppSettings(Section):
    audience: Literal["novice", "expert"] = "novice"
    theme: Literal["dark", "light"] = "dark"
    days_per_second: float = Field(default=4, ge=0.25, le=32)


class NarratorSettings(Section):
    provider: Literal["built-in", "openai", "anthropic", "local"] = "built-in"
    model: str = ""
    url: str = Field(default="http://127.0.0.1:8080/v1", pattern="^https?://")
    daily_requests: int = Field(default=100, ge=0, le=1_000_000)
    timeout_seconds: float = Field(default=60, gt=0, le=3600)
    concurrency: int = Field(default=4, ge=1, le=32)


PROVIDERS = get_args(NarratorSettings.model_fields["provider"].annotation)


class StoreSettings(Section):
    lock_wait_seconds: float = Field(default=30, ge=0, le=3600)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_nested_delimiter="__", frozen=True)

    account: AccountSettings = AccountSettings()
    training: TrainingSettings = TrainingSettings()
    goal: GoalSettings = GoalSettings()
    hardware: HardwareSettings = HardwareSettings()
    app: AppSettings = AppSettings()
    narrator: NarratorSettings = NarratorSettings()
    store: StoreSettings = StoreSettings()
    keys: dict[str, str] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: Source,
        env_settings: Source,
        *_: Source,
        **__: Source,
    ) -> tuple[Source, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read(config_path()))

    def changed(self, **flags: dict[str, Any]) -> "Settings":
        """These settings with flags laid over them, by section. None means that a flag was not given."""
        merged = self.model_dump()
        for section, values in flags.items():
            merged[section] |= {key: value for key, value in values.items() if value is not None}
        return load_settings(**merged)


def home_folder() -> Path:
    return Path(os.environ.get("GLASSDESK_HOME") or platformdirs.user_data_dir("glassdesk")).expanduser()


def config_path() -> Path:
    return home_folder() / "config.toml"


def load_settings(**sections: Any) -> Settings:
    _check_environment()
    try:
        return Settings(**sections)
    except SettingsError as error:
        raise GlassdeskError(f"Cannot read the GLASSDESK_ environment variables: {error}.") from error
    except ValidationError as error:
        raise _explained(error) from error


def in_use() -> dict[str, tuple[Any, str]]:
    """Each setting's value, and where that comes from."""
    sources = {"environment": EnvSettingsSource(Settings)(), "file": _read(config_path())}
    return {
        f"{section}.{key}": (value, next((s for s in sources if key in sources[s].get(section, {})), "default"))
        for section, values in load_settings().model_dump().items()
        for key, value in values.items()
    }


def remember(section: str, key: str, value: str) -> None:
    """In the user's file, whose comments and layout stay."""
    import tomlkit

    path = config_path().resolve()
    try:
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.is_file() else "")
        document.setdefault(section, {})[key] = value
        (partial := path.with_suffix(".partial")).write_text(tomlkit.dumps(document), "utf-8")
        partial.replace(path)
    except (OSError, ValueError) as error:
        raise GlassdeskError(f"Cannot keep {section}.{key} in {path}: {error}.") from error


def _names() -> list[str]:
    defaults = Settings.model_construct().model_dump()
    return [*(f"{section}.{name}" for section in defaults for name in defaults[section]), *defaults]


def _check_environment() -> None:
    """Pydantic passes over a variable whose section is misspelt or left out."""
    known = [PREFIX + name.upper().replace(".", "__") for name in _names() if "." in name]
    for variable in map(str.upper, os.environ):
        name = variable.removeprefix(PREFIX)
        if name != variable and name.partition("__")[0].lower() not in Settings.model_fields:
            meant = [each for each in known if each.endswith(f"__{name}")] or get_close_matches(variable, known, 1, 0.9)
            if meant:
                raise GlassdeskError(f"There is no setting {variable}. Did you mean {meant[0]}?")


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except (OSError, ValueError) as error:
        raise GlassdeskError(f"Cannot read {path}: {error}. It must be TOML, saved as UTF-8.") from error


def _explained(error: ValidationError) -> GlassdeskError:
    problems = error.errors()
    place = problems[0]["loc"][:2]
    key = ".".join(map(str, place))
    if problems[0]["type"] == "extra_forbidden":
        return UnknownNameError("setting", key, _names(), f"Check {config_path()} and the environment.")
    if problems[0]["type"] == "string_pattern_mismatch":
        return GlassdeskError(f"{key} cannot be {problems[0]['input']!r}: it should start with http:// or https://.")
    wanted = " or ".join(p["msg"].removeprefix("Input should ") for p in problems if p["loc"][:2] == place)
    if place[0] != "keys" and len(place) == 2 and (allowed := _allowed(*map(str, place))):
        wanted = f"be {allowed}"
    return GlassdeskError(f"{key} cannot be {problems[0]['input']!r}: it should {wanted}.")


def _allowed(section: str, key: str) -> str:
    """A number's whole range, where pydantic names only the end that was passed."""
    schema = getattr(Settings.model_construct(), section).model_json_schema()["properties"][key]
    number, *others = schema.get("anyOf", [schema])
    ends = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
    if not (bounds := [f"{words} {number[end]:,.15g}" for end, words in ends.items() if end in number]):
        return ""
    kind = "a whole number" if number["type"] == "integer" else "a number"
    return ", or ".join([f"{kind}, {' and '.join(bounds)}", *(repr(other["const"]) for other in others)])
