"""What tenants keep in the store, for its operator."""

from sqlalchemy import func, select

from pairingd_server.store import schema
from pairingd_server.store.sizes import Holding, Size
from pairingd_server.store.transaction import Transaction


def measure(transaction: Transaction) -> tuple[Size, dict[str, dict[str, int]]]:
    """The whole store's size, and each tenant's bytes by the kind that holds them."""
    indexes = schema.indexes
    totals = select(func.count(), func.sum(indexes.c.documents), func.sum(indexes.c.entries))
    counts = [
        int(each or 0) for each in transaction.execute(totals.where(~indexes.c.deleted)).one()
    ]
    tenants: dict[str, dict[str, int]] = {}
    for kind, table in schema.HOLDERS.items():
        used = select(table.c.tenant, func.sum(table.c.bytes)).where(~table.c.deleted)
        for tenant, size in transaction.execute(used.group_by(table.c.tenant)):
            tenants.setdefault(str(tenant), {})[kind] = int(size or 0)
    return Size._make([*counts, transaction.dialect.size(transaction.connection)]), tenants


def holdings(transaction: Transaction) -> list[Holding]:
    """All that the transaction's tenant has."""
    return sorted(
        Holding(kind, str(name), size)
        for kind, table in schema.HOLDERS.items()
        for name, size in transaction.execute(
            select(table.c.name, table.c.bytes).where(
                table.c.tenant == transaction.tenant, ~table.c.deleted
            )
        )
    )
