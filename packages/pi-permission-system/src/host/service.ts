/** What other extensions register with a session, and the slots on `globalThis` where they find it. */
import { isFullyDenied } from "@pi-permissions/policy-core";
import type { Scene } from "../access/index.ts";
import { shared, slotOf } from "../forwarding/index.ts";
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
  registered: Registrations,
  sceneOf: (agentName?: string) => Scene,
): PermissionsService {
  return {
    ...createQuery(sceneOf),
    isToolFullyDenied: (tool, agentName) => isFullyDenied(sceneOf(agentName).config.policy, tool),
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

export function sessionServices(): Map<string, PermissionsService> {
  return shared("session-services", () => new Map());
}

/** Returns the way to withdraw it, which leaves alone whatever has taken its place. */
export function publish(service: PermissionsService, sessionId: string, isRoot: boolean): () => void {
  const root = slotOf("service");
  sessionServices().set(sessionId, service);
  // A subagent in a process of its own is all that its siblings there can ask.
  if (isRoot || !Reflect.get(globalThis, root)) Reflect.set(globalThis, root, service);
  return () => {
    if (sessionServices().get(sessionId) === service) sessionServices().delete(sessionId);
    if (Reflect.get(globalThis, root) === service) Reflect.deleteProperty(globalThis, root);
  };
}
