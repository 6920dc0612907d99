// A real OpenID provider on loopback, at Keycloak's paths. Usage: node provider.js PORT REDIRECT_URI
// Any name signs in. Its pages are replaced, because the stock ones load a font from the internet.
import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, redirect] = process.argv.slice(2);
const realm = "/realms/aiod";
const base = "/protocol/openid-connect";
const page = (body) => `<!doctype html><html lang="en"><title>Provider</title><main>${body}</main></html>`;
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const withButton = (ctx, form) => {
  ctx.body = page(form.replace("</form>", "<button>Continue</button></form>"));
};

const provider = new Provider(`http://127.0.0.1:${port}${realm}`, {
  jwks: { keys: [key] },
  cookies: { keys: ["for tests"] },
  clients: [
    { client_id: "fbd", client_secret: "the client's secret", redirect_uris: [redirect] },
    {
      client_id: "aiod-sdk",
      token_endpoint_auth_method: "none",
      grant_types: ["urn:ietf:params:oauth:grant-type:device_code", "refresh_token"],
      response_types: [],
    },
  ],
  routes: {
    device_authorization: `${base}/auth/device`,
    token: `${base}/token`,
    revocation: `${base}/logout`,
    introspection: `${base}/introspect`,
  },
  features: {
    devInteractions: { enabled: false },
    introspection: { enabled: true, allowedPolicy: () => true },
    revocation: { enabled: true },
    deviceFlow: {
      enabled: true,
      userCodeInputSource: withButton,
      userCodeConfirmSource: withButton,
      successSource: (ctx) => (ctx.body = page("Approved")),
    },
  },
  renderError: (ctx, out) => (ctx.body = page(out.error)),
  pkce: { required: () => true },
  // The strictest case: tokens are always about to expire, and a refresh token works once.
  ttl: { AccessToken: 20 },
  rotateRefreshToken: true,
  claims: { profile: ["name", "preferred_username"], email: ["email", "email_verified"] },
  findAccount: (_ctx, sub) => ({
    accountId: sub,
    claims: () => ({
      sub,
      name: `The ${sub}`,
      preferred_username: sub,
      email: `${sub}@example.invalid`,
      email_verified: true,
    }),
  }),
});

async function signIn(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    const form = '<input name="login" aria-label="Name"><button>Allow</button><button name="deny">Deny</button>';
    return response.writeHead(200, { "Content-Type": "text/html" }).end(page(`<form method="post">${form}</form>`));
  }
  const typed = new URLSearchParams(await text(request));
  if (typed.has("deny")) return provider.interactionFinished(request, response, { error: "access_denied" });
  const accountId = typed.get("login");
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const answer = provider.callback();

createServer(async (request, response) => {
  if (request.url.startsWith("/interaction/")) return signIn(request, response);
  // Keycloak's logout is the standard revocation, with another name for its field.
  if (request.url.endsWith("/logout")) request.body = (await text(request)).replace("refresh_token=", "token=");
  request.originalUrl = request.url;
  request.url = request.url.replace(realm, "");
  return answer(request, response);
}).listen(port, "127.0.0.1");
