// `node provider.mjs PORT CALLBACK`: an OpenID Connect provider for the tests, from the oidc-provider package.
// Its sign-in form is a POST whose `claims` parameter says, as JSON, who the visitor is.
import { createServer } from "node:http";
import { createRequire } from "node:module";

const installed = createRequire(new URL("../../web/", import.meta.url)).resolve("oidc-provider");
const { default: Provider } = await import(installed);

const [port, callback] = process.argv.slice(2);
const issuer = `http://localhost:${port}`;
const accounts = new Map();
const provider = new Provider(issuer, {
  clients: [{ client_id: "lab", client_secret: "shared", redirect_uris: [callback] }],
  claims: { email: ["email", "email_verified"], profile: ["name", "upn"] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_context, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
});

async function signIn(request, response) {
  const claims = JSON.parse(new URL(request.url, issuer).searchParams.get("claims"));
  accounts.set(claims.sub, claims);
  const grant = new provider.Grant({ accountId: claims.sub, clientId: "lab" });
  grant.addOIDCScope("openid email profile");
  const result = { login: { accountId: claims.sub }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

const protocol = provider.callback();
createServer((request, response) => (request.url.startsWith("/interaction/") ? signIn : protocol)(request, response))
  .listen(port, "127.0.0.1", () => console.log("Listening"));
