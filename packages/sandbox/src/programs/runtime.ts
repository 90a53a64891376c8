/**
 * The only process that loads sandbox-runtime, which is slow to load and protects files in its working directory.
 *
 * Its entry offers one sandbox for each process and does not say which call a connection belongs to. So this
 * imports the parts, which the exact version in package.json keeps in place.
 */
import { isIP, type Socket } from "node:net";
import { createHttpProxyServer } from "@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import {
  canonicalizeHost,
  resolveParentProxy,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js";
import { createResolvedAddressGuard } from "@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js";
import { createSocksProxyServer } from "@anthropic-ai/sandbox-runtime/dist/sandbox/socks-proxy.js";
import { channelToOwner } from "../child/channel.ts";
import { isSocks, readUntil } from "../network/sockets.ts";
import type { Destination } from "../plan.ts";

interface ProxySettings {
  readonly password: string;
  /** The proxy that the user's own programs go through. */
  readonly parent: { http?: string | undefined; https?: string | undefined; noProxy?: string | undefined };
}

let proxy: ReturnType<typeof createProxy> | undefined;

const methods = {
  async serve(settings: ProxySettings, client: Socket) {
    proxy ??= createProxy(settings);
    client.allowHalfOpen = true;
    client.on("error", () => {}).setNoDelay();
    const bytes = await readUntil(client, () => true);
    if (bytes.length === 0) return void client.destroy();
    client.unshift(bytes);
    if (isSocks(bytes)) proxy.socks.handleConnection(client);
    else proxy.http.emit("connection", client);
  },
  wrapForMacos: wrapCommandWithSandboxMacOS,
};
export type RuntimeMethods = typeof methods;
export type RuntimeOwnerMethods = {
  allow(request: { callId: string; destination: Destination }): boolean | Promise<boolean>;
};

const callOwner = channelToOwner<RuntimeOwnerMethods>(methods);

function createProxy({ password, parent }: ProxySettings) {
  const shared = {
    proxyAuthToken: password,
    parentProxy: resolveParentProxy(parent),
    // An allowed name must not lead to this machine or to a cloud's metadata service.
    lookupFor: createResolvedAddressGuard().lookupFor,
  };
  return {
    http: createHttpProxyServer({ ...shared, filter: (port, host, _, callId) => allow(port, host, callId) }),
    socks: createSocksProxyServer({ ...shared, filter: allow }),
  };
}

async function allow(port: number, spelling: string, callId = ""): Promise<boolean> {
  // The proxy connects to this same form. A URL's host may hold characters such as `*` that no name has.
  const host = canonicalizeHost(spelling) ?? "";
  if (!isIP(host) && !/^[\w-]+(?:\.[\w-]+)*$/.test(host)) return false;
  return callOwner("allow", { callId, destination: { host, port } });
}
