"""Single sign-on: OpenID Connect's code flow with PKCE.

Authlib checks the state, the nonce, the ID token, and that UserInfo speaks of the ID token's subject.
"""

import logging
import secrets
from typing import Annotated

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from fastapi import APIRouter, FastAPI, Query, Request, Response
from joserfc.errors import JoseError
from starlette.middleware.sessions import SessionMiddleware

from iris_wot.errors import Conflict, Invalid, Unavailable
from iris_wot.hive import sessions
from iris_wot.hive.server_settings import Oidc, ServerSettings
from iris_wot.server.access import TheHive
from iris_wot.server.pages.signin import address, begin, sign_in_page, transact

_FLOW_SECONDS = 600

_log = logging.getLogger(__name__)


def install(app: FastAPI, settings: ServerSettings, oidc: Oidc) -> None:
    provider = OAuth().register(
        "provider",
        client_id=oidc.client_id,
        client_secret=oidc.client_secret and oidc.client_secret.get_secret_value(),
        server_metadata_url=f"{oidc.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": oidc.scopes, "code_challenge_method": "S256", "timeout": 10},
    )
    down = f"The identity provider at {oidc.issuer} gave no usable answer. Try again, or tell IRIS's operator."
    router = APIRouter(prefix="/sso")

    @router.get("/start")
    async def start(request: Request, to: Annotated[str, Query(alias="next")] = "") -> Response:
        request.session["next"] = to[:500]
        back = f"{settings.public_url or str(request.base_url).rstrip('/')}/sso/callback"
        try:
            redirect: Response = await provider.authorize_redirect(request, back)
        except (httpx2.HTTPError, AuthlibBaseError, ValueError, RuntimeError) as error:
            _log.warning("Single sign-on could not start: %r", error)
            raise Unavailable(down) from None
        return redirect

    @router.get("/callback")
    async def callback(request: Request, hive: TheHive) -> Response:
        request.app.state.failures.spend(address(request))
        expected = {"iss": oidc.issuer, "aud": oidc.client_id}
        options = {claim: {"essential": True, "value": value} for claim, value in expected.items()}
        try:
            token = await provider.authorize_access_token(request, claims_options=options)
            claims = token["userinfo"]  # Authlib's name for the ID token's claims
            if sessions.lacking(oidc, claims) and (await provider.load_server_metadata()).get("userinfo_endpoint"):
                claims = sessions.completed(oidc, claims, await provider.userinfo(token=token))
        except (httpx2.HTTPError, ValueError, TypeError, RuntimeError) as error:
            # Half an answer says nothing of a person's access, so theirs stays as it is.
            _log.warning("Single sign-on could not finish: %r", error)
            raise Unavailable(down) from None
        except (AuthlibBaseError, JoseError, KeyError) as error:
            _log.warning("Single sign-on was refused: %r", error)
            return sign_in_page(request, 401, "Single sign-on was refused, or took too long. Try again.")
        try:
            user = await transact(
                hive, lambda connection: sessions.vouched(connection, oidc, claims, settings.session_hours)
            )
        except (Conflict, Invalid):
            problem = f"Your name in the claim {oidc.name_claim!r} is taken or not allowed here. Tell IRIS's operator."
            return sign_in_page(request, 403, problem)
        if not user.roles:
            raise sessions.without_access(oidc)
        request.app.state.failures.refund(address(request))
        return await begin(request, hive, user, request.session.pop("next", ""))

    app.include_router(router)
    # This cookie only carries a flow from its start to its callback, so its key need not outlive the process.
    secure = (settings.public_url or "").startswith("https:")
    app.add_middleware(SessionMiddleware, secrets.token_hex(32), "iris_sso", _FLOW_SECONDS, "/sso", https_only=secure)
