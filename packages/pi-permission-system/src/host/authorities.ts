/** Binds those who may settle an ask to pi: the links, the human, and a parent session. Each loads on first use. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Link } from "@pi-permissions/judge";
import type { Log } from "@pi-permissions/review-log";
import type { Scene } from "../access/index.ts";
import type { Desk } from "../ask/desk.ts";
import { lazy } from "../ask/lazy.ts";
import type { Request } from "../ask/request.ts";
import type { Place } from "../config/index.ts";
import { findParent, forward, type Parent, serve } from "../forwarding/index.ts";
import type { PermissionQuery } from "./api.ts";
import type { Loader } from "./loader.ts";
import type { Notices } from "./notices.ts";
import type { Registrations } from "./service.ts";

export interface Authorities {
  readonly desk: Pick<Desk, "askHuman" | "parent" | "findLink" | "formatInput">;
  isChild(): boolean;
  /** Keeps what a human typed, as evidence for the Judge. */
  hear(text: string): void;
  /** Starts to serve subagents, if there is a human here, and has the Judge check its audit log. */
  open(desk: Desk): void;
  close(): Promise<void>;
}

interface Surroundings {
  readonly sessionId: string;
  readonly place: Place;
  readonly context: ExtensionContext;
  readonly log: Log;
  readonly registered: Registrations;
  readonly service: PermissionQuery;
  readonly notices: Notices;
  readonly loader: Loader;
  scene(agentName?: string | null): Scene;
}

const KEPT_MESSAGES = 20;

const details = lazy(() => import("../ask/details.ts"));

export function createAuthorities(surroundings: Surroundings): Authorities {
  const { sessionId, place, context, log, registered, notices, loader, scene } = surroundings;
  const { hasUI } = context;
  const sessionDir = context.sessionManager.getSessionDir();
  const wire = { agentDir: place.agentDir, sessionId, log: log.review };
  const parent = (): Parent | undefined => findParent({ ...wire, sessionDir, hasUI });
  const humanInput: string[] = [];
  const closers: (() => void | Promise<void>)[] = [];
  const closing = new AbortController();

  const prompter = lazy(async () => {
    const { createPrompter } = await import("./prompter.ts");
    const made = createPrompter({
      context,
      settings: () => scene().config.settings,
      loadDialog: loader.dialog,
    });
    closers.push(made.close);
    return made;
  });
  const judge = lazy(async () => {
    const { createJudgeLink } = await import("./judge.ts");
    const made = createJudgeLink({
      place,
      analyse: scene().analyse,
      context,
      config: (agentName) => scene(agentName).config,
      humanInput: () => humanInput,
      warn: notices.say,
    });
    closers.push(made.close);
    return made;
  });
  const judgeLink: Link<Request> = {
    authorize: async (request, signal) => (await judge()).link.authorize(request, signal),
    timeoutMs: Number.POSITIVE_INFINITY,
  };

  const askParent: Desk["parent"] = () => {
    const found = hasUI ? undefined : parent();
    if (!found) return undefined;
    return (request, signal) =>
      forward(
        { ...request, requester: { ...request.requester, label: found.name } },
        {
          ...wire,
          parentId: found.parentId,
          timeoutMs: scene().config.settings.forwardingTimeoutMs,
          signal: signal ? AbortSignal.any([signal, closing.signal]) : closing.signal,
        },
      );
  };

  return {
    desk: {
      askHuman: hasUI ? async (question) => (await prompter()).ask(question) : undefined,
      parent: askParent,
      findLink: (name) => (name === "judge" ? judgeLink : siblingLink(name, surroundings)),
      formatInput({ toolName, input }) {
        try {
          const preview = registered.formatters.get(toolName)?.(structuredClone(input));
          return typeof preview === "string" ? preview : undefined;
        } catch (error) {
          notices.say(`The formatter for ${toolName} failed, so its input is shown as it is: ${error}`);
          return undefined;
        }
      },
    },
    isChild: () => parent() !== undefined,
    hear(text) {
      if (humanInput.push(text) > KEPT_MESSAGES) humanInput.shift();
    },
    open(desk) {
      if (hasUI) {
        const authority = lazy(() => import("../ask/authority.ts"));
        const decide = async (request: Request, signal: AbortSignal) =>
          (await authority()).settleForwarded(request, signal, desk);
        closers.push(serve({ ...wire, decide }).close);
      }
      if (scene().config.settings.authorizerChain.includes("judge") && !askParent()) {
        judge().then(
          (made) => made.check(),
          (error) => notices.say(`The Judge failed to load: ${error}`),
        );
      }
    },
    async close() {
      closing.abort();
      // In the order of opening: serving ends first, so a child learns that its parent is gone.
      for (const close of closers) await close();
    },
  };
}

function siblingLink(name: string, { registered, service, log }: Surroundings): Link<Request> | undefined {
  const authorizer = registered.authorizers.get(name);
  const query = { checkPermission: service.checkPermission, getToolPermission: service.getToolPermission };
  return (
    authorizer && {
      authorize: async (request) =>
        authorizer((await details()).detailsOf(request), query, log.forLink(name)),
    }
  );
}
