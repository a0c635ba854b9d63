"""What the banking web stands on. It imports none of it, so that the server can start it before loading the rest."""

from iris_wot.hive.interface import Footing
from iris_wot.warehouse.layout import REGISTRY

BANKING = Footing(
    web="iris_wot.jobs.web.banking:banking_web",
    services={"warehouse": "iris_wot.warehouse.store:Store"},
    index_tables=(REGISTRY,),
    warming="iris_wot.jobs.warming:warm",
)
