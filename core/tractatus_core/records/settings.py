from pydantic import Field

from tractatus_core.setting_section import Section


class RecordSettings(Section):
    retention_days: int = Field(
        default=0,
        ge=0,
        le=36_500,
        description="Remove log entries and deliberations after this many days; 0 keeps them all.",
    )
    otlp_endpoint: str = Field(
        default="",
        pattern=r"^(https?://\S+)?$",
        description="Send log entries to this OpenTelemetry address, such as http://localhost:4318/v1/logs.",
    )
    embedding_model: str = Field(
        default="",
        description="Also search by meaning, with this ONNX model: a folder, or a name on Hugging Face to download.",
    )
