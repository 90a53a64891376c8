/** What other extensions register with a session, and the keys of `globalThis` where they find it. */
import type { AssessOptions, Gate, ToolCall } from "@pi-permissions/gate";
import type { Authorizer as ChainAuthorizer } from "@pi-permissions/judge";
import { isFullyDenied } from "@pi-permissions/policy-core";
import type { Log } from "@pi-permissions/review-log";
import { globalKey, sharedGlobal } from "../common/globals.ts";
import { lazy } from "../common/lazy.ts";
import type { Request } from "../common/request.ts";
import type { Authorizer, InputReader, PermissionsService } from "./api.ts";
import { createQuery } from "./query.ts";

export interface Registrations {
  readonly formatters: Map<string, InputReader>;
  readonly extractors: Map<string, InputReader>;
  readonly authorizers: Map<string, Authorizer>;
}

export function createRegistrations(): Registrations {
  return { formatters: new Map(), extractors: new Map(), authorizers: new Map() };
}

export function createService(
  gate: Gate,
  optionsFor: (agent?: string) => AssessOptions,
  registered: Registrations,
): PermissionsService {
  return {
    ...createQuery(gate, optionsFor),
    isToolFullyDenied: (tool, agentName) =>
      isFullyDenied(gate.config.current(optionsFor(agentName).agent).policy, tool),
    registerToolInputFormatter: registrar(registered.formatters, "formatter"),
    registerToolAccessExtractor: registrar(registered.extractors, "access extractor"),
    registerAuthorizer: registrar(registered.authorizers, "authorizer"),
  };
}

function registrar<T>(registry: Map<string, T>, kind: string): (name: string, item: T) => () => void {
  return (name, item) => {
    if (typeof item !== "function") throw new TypeError(`The ${kind} for "${name}" must be a function.`);
    if (registry.has(name)) throw new Error(`The ${kind} for "${name}" is already registered.`);
    registry.set(name, item);
    return () => {
      if (registry.get(name) === item) registry.delete(name);
    };
  };
}

/** The preview of a tool's input, if another extension has registered a formatter for the tool. */
export function formatInput(
  { toolName, input }: ToolCall,
  { registered, warn }: { readonly registered: Registrations; warn(message: string): void },
): string | undefined {
  try {
    const preview = registered.formatters.get(toolName)?.(structuredClone(input));
    return typeof preview === "string" ? preview : undefined;
  } catch (error) {
    warn(`The formatter for ${toolName} failed, so its input is shown as it is: ${error}`);
    return undefined;
  }
}

const details = lazy(() => import("./details.ts"));

/** The authorizer that another extension has registered under this name, in the form that the chain calls. */
export function registeredAuthorizer(
  name: string,
  registered: Registrations,
  { checkPermission, getToolPermission }: PermissionsService,
  log: Log,
): ChainAuthorizer<Request> | undefined {
  const authorizer = registered.authorizers.get(name);
  const query = { checkPermission, getToolPermission };
  return (
    authorizer && {
      authorize: async (request) =>
        authorizer((await details()).detailsOf(request), query, log.forAuthorizer(name)),
    }
  );
}

export function sessionServices(): Map<string, PermissionsService> {
  return sharedGlobal("session-services", () => new Map());
}

/** Publishes the service. Returns a function that removes it, unless another service has replaced it. */
export function publish(service: PermissionsService, sessionId: string, isRoot: boolean): () => void {
  const root = globalKey("service");
  sessionServices().set(sessionId, service);
  // A subagent in a process of its own is the only session there, so it stands in for the root session.
  if (isRoot || !Reflect.get(globalThis, root)) Reflect.set(globalThis, root, service);
  return () => {
    if (sessionServices().get(sessionId) === service) sessionServices().delete(sessionId);
    if (Reflect.get(globalThis, root) === service) Reflect.deleteProperty(globalThis, root);
  };
}
