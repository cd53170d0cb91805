"""Sending log entries to an OpenTelemetry collector. Slow to import, so only once a person has named one."""

from collections.abc import Sequence
from datetime import datetime

from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.logs import SeverityNumber
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, LogRecordExportResult, SimpleLogRecordProcessor
from opentelemetry.sdk.resources import Resource

from tractatus_core.store.audit import LoggedEntry

_TIMEOUT_SECONDS = 5


def send(entries: Sequence[LoggedEntry], endpoint: str) -> bool:
    """Returns whether the collector took them. The SDK's own batching would drop them silently if it did not."""
    batch = InMemoryLogRecordExporter()
    provider = LoggerProvider(Resource({"service.name": "tractatus"}), shutdown_on_exit=False)
    provider.add_log_record_processor(SimpleLogRecordProcessor(batch))
    logger = provider.get_logger("tractatus")
    for entry in entries:
        logger.emit(
            timestamp=round(datetime.fromisoformat(entry.at).timestamp() * 1000) * 1_000_000,
            severity_number=SeverityNumber.WARN if entry.outcome == "refuse" else SeverityNumber.INFO,
            body=entry.summary,
            attributes={f"tractatus.{name}": value for name, value in entry if value and name not in ("at", "summary")},
        )
    exporter = OTLPLogExporter(endpoint, timeout=_TIMEOUT_SECONDS)
    try:
        return exporter.export(batch.get_finished_logs()) is LogRecordExportResult.SUCCESS
    finally:
        exporter.shutdown()
