"""Whether the service could use the PostgreSQL database. No table is made or upgraded."""

from wengu.cli.doctor.patient import Finding, Patient
from wengu.core.language import Phrase
from wengu.home.opening import needing_driver

_UNUSED = Phrase("Not used: database_url is not set.", "未使用：没有设置 database_url。")
_READY = Phrase("{name} answers. Users: {users}.", "{name} 连接正常，有 {users} 个用户。")
_NOT_MOVED = Phrase(
    "{name} answers, but has none of the data in {root}.", "{name} 连接正常，但其中没有 {root} 的数据。"
)
_MIGRATE = Phrase(
    "To keep that data, run `wengu migrate` before `wengu serve`.",
    "如需保留这些数据，请在 `wengu serve` 之前运行 `wengu migrate`。",
)


def postgres(patient: Patient) -> Finding:
    if (url := patient.settings.database_url) is None:
        return patient.finds("ok", _UNUSED)
    from wengu.service.migrations import MIGRATIONS

    with needing_driver():
        from wengu.home.postgres.schema import usable_versions
        from wengu.home.postgres.server import Server

    server = Server(url.get_secret_value())
    with server.connect() as connection:
        has_tables = "service" in usable_versions(server, connection, MIGRATIONS)
        users = connection.run("SELECT COUNT(*) FROM users")[0][0] if has_tables else 0
    if not users and any((patient.root / name).exists() for name in ("service.db", "state.db")):
        return patient.finds("warning", _NOT_MOVED, _MIGRATE, name=server.name, root=patient.root)
    return patient.finds("ok", _READY, name=server.name, users=users)
