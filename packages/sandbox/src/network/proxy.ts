import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import type { Environment } from "../backend.ts";
import { type Program, startProgram } from "../child/start.ts";
import type { AllowHost, Destination } from "../plan.ts";
import type { RuntimeMethods, RuntimeOwnerMethods } from "../programs/runtime.ts";

/** A call's name in the proxy's URL is its secret. The proxy only reads a name that comes with a password. */
const PASSWORD = "sandbox";

/** Programs prefer their own settings to the common variables, and the user's may name a proxy that is out of reach. */
const PROXY_VARIABLES = [
  ...["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"],
  ...["npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"],
  ...["PIP_PROXY", "CARGO_HTTP_PROXY"],
];
const NO_PROXY_VARIABLES = ["no_proxy", "NO_PROXY", "npm_config_noproxy"];

export interface ProxyCall {
  /** The variables for a proxy at this loopback port. Programs connect directly to the hosts in `noProxy`. */
  env(port: number, noProxy: string): Record<string, string>;
  /** The destinations that were refused, or are still waiting for an answer. */
  refused(): Destination[];
}

/** sandbox-runtime's proxy for one session. Its process starts with the first connection. */
export interface Proxy {
  /** Once `isInUse` is false, the call's name gets nobody through. */
  forCall(allowHost: AllowHost, isInUse: () => boolean): ProxyCall;
  /** Takes over a connection from which nothing has been read. */
  accept(client: Socket): void;
  runtime(): Program<RuntimeMethods>;
  close(): Promise<void>;
}

export function createProxy(directory: string, env: Environment): Proxy {
  const parent = {
    http: env.http_proxy || env.HTTP_PROXY,
    https: env.https_proxy || env.HTTPS_PROXY,
    noProxy: env.no_proxy || env.NO_PROXY,
  };
  // A call stays here after it has finished, for the processes that it left in the background.
  const calls = new Map<string, AllowHost>();
  const methods: RuntimeOwnerMethods = {
    allow: ({ callId, destination }) => calls.get(callId)?.(destination) ?? false,
  };
  let program: Program<RuntimeMethods> | undefined;
  let isClosed = false;

  function runtime(): Program<RuntimeMethods> {
    if (isClosed) throw new Error("The sandbox has been closed.");
    if (!program || program.failure()) program = startProgram("runtime", { directory, methods });
    return program;
  }

  return {
    runtime,
    forCall(allowHost, isInUse) {
      const callId = randomBytes(16).toString("hex");
      const { decide, refused } = rememberAnswers(allowHost);
      calls.set(callId, (destination) => isInUse() && decide(destination));
      return {
        env: (port, noProxy) => proxyVariables(`http://srt.${callId}:${PASSWORD}@127.0.0.1:${port}`, noProxy),
        refused,
      };
    },
    accept(client) {
      Promise.resolve()
        .then(() => runtime().call("serve", { password: PASSWORD, parent }, client))
        .catch(() => client.destroy());
    },
    async close() {
      isClosed = true;
      calls.clear();
      await program?.stop();
    },
  };
}

/** Asks once for each destination, however many connections wait for it. */
function rememberAnswers(allowHost: AllowHost): { decide: AllowHost; refused(): Destination[] } {
  const answers = new Map<string, Promise<boolean>>();
  const notAllowed = new Set<Destination>();

  async function ask(destination: Destination): Promise<boolean> {
    notAllowed.add(destination);
    try {
      if ((await allowHost({ ...destination })) === true) notAllowed.delete(destination);
    } catch {
      // A callback that fails has not allowed the connection.
    }
    return !notAllowed.has(destination);
  }

  return {
    decide(destination) {
      const key = `${destination.host} ${destination.port}`;
      const answer = answers.get(key) ?? ask(destination);
      answers.set(key, answer);
      return answer;
    },
    refused: () => [...notAllowed],
  };
}

function proxyVariables(url: string, noProxy: string): Record<string, string> {
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, url])),
    ...Object.fromEntries(NO_PROXY_VARIABLES.map((name) => [name, noProxy])),
    NODE_USE_ENV_PROXY: "1",
    // Otherwise git first tries without the call's name, and some versions give up when that is refused.
    GIT_HTTP_PROXY_AUTHMETHOD: "basic",
  };
}
