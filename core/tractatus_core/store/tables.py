"""The schema. A change here needs a migration in migrations/versions."""

from sqlmodel import Field, Index, SQLModel


class DocumentRow(SQLModel, table=True):
    """One rule, question, pause or other record, as the JSON of its model."""

    __tablename__ = "document"
    __table_args__ = (Index("ix_document_group", "kind", "group"),)

    kind: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    group: str
    project: str
    saved_at: str
    body: str


class AuditEntry(SQLModel):
    """What an audit row says."""

    event: str
    outcome: str
    agent: str = ""
    session_id: str = ""
    project: str = ""
    tool: str = ""
    summary: str = ""
    service: str = ""
    rule_id: str = ""
    reason: str = ""
    detail: str = ""  # JSON: every finding, or a change's before and after
    milliseconds: float = 0.0


class AuditRow(AuditEntry, table=True):
    __tablename__ = "audit"
    __table_args__ = (Index("ix_audit_rule", "rule_id"),)

    id: int = Field(primary_key=True)
    at: str
    salt: str
    digest: str
    link: str
