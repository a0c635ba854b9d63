"""What IRIS's ClickHouse user must be allowed, and a trial of it."""

import secrets

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError

from iris_wot.errors import Unavailable
from iris_wot.hive.clickhouse_names import STAGE_PREFIX
from iris_wot.warehouse.loading.stage import SETTINGS

#: On the database that `clickhouse_url` names.
GRANTS = (
    "SELECT",
    "INSERT",
    "CREATE TABLE",
    "DROP TABLE",
    "ALTER UPDATE",
    "ALTER DELETE",
    "ALTER ADD COLUMN",
    "ALTER MODIFY COLUMN",
)


def try_a_write(client: Client) -> None:
    # Named as a load names its tables, so that one which is left behind is swept away.
    table = f"{STAGE_PREFIX}{secrets.token_hex(8)}_trial"
    if client.server_settings["readonly"].value != "0":
        raise Unavailable("The ClickHouse user's profile sets `readonly`, and IRIS must write. Set readonly = 0.")
    user, database = client.query("SELECT currentUser(), currentDatabase()").result_rows[0]
    if missing := [grant for grant in GRANTS if not client.command(f"CHECK GRANT {grant} ON {table}")]:
        raise Unavailable(f"Rights are missing. Run: GRANT {', '.join(missing)} ON {database}.* TO {user}")
    try:
        client.command(f"CREATE TABLE {table} (n UInt8) ENGINE = MergeTree ORDER BY n")
        try:
            client.command(f"INSERT INTO {table} SELECT 1", settings=SETTINGS)
        finally:
            client.command(f"DROP TABLE {table} SYNC")
    except ClickHouseError as error:
        raise Unavailable(f"A trial write failed: {error}") from None
