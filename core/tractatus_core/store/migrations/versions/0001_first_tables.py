"""Documents and the audit log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _text(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "document",
        *_text("kind", "id", "group", "project", "saved_at", "body"),
        sa.PrimaryKeyConstraint("kind", "id"),
    )
    op.create_index("ix_document_group", "document", ["kind", "group"])
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer, primary_key=True),
        *_text("at", "event", "outcome", "agent", "session_id", "project", "tool", "summary"),
        *_text("service", "rule_id", "reason", "detail", "salt", "digest", "link"),
        sa.Column("milliseconds", sa.Float, nullable=False),
    )
    op.create_index("ix_audit_rule", "audit", ["rule_id"])
