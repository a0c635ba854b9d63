"""The store: the one owner of the warehouse's ClickHouse clients. Its methods may be called from several threads."""

from iris_wot.warehouse.store.loading import Loading
from iris_wot.warehouse.store.managing import Managing
from iris_wot.warehouse.store.saving import Saving


class Store(Loading, Managing, Saving):
    """One object, since other processes call a service's methods by name."""
