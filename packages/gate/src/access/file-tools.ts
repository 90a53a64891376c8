/** A call to a tool that opens one path, as accesses. */
import { toolPath } from "@pi-permissions/path-canon";
import {
  type Access,
  type Direction,
  mayDenyBeneath,
  type PathName,
  pathName,
  surfaceOf,
} from "@pi-permissions/policy-core";
import type { Tool } from "../host/host.ts";
import { type AccessItem, type CallAccesses, type FileChange, type ToolCall, textAt } from "./call.ts";
import type { CallContext } from "./context.ts";
import { isInfrastructure, skillHolding } from "./infrastructure.ts";
import { lossAccesses } from "./losses.ts";
import { protectedAccesses } from "./protected.ts";
import { deniedToGrepCheck } from "./tree-accesses.ts";

export function fileToolAccesses(
  { input }: ToolCall,
  { surface, pathArgument }: Extract<Tool, { kind: "file" }>,
  context: CallContext,
): CallAccesses {
  const given = textAt(input, pathArgument);
  const written = given ?? ".";
  const inputKeys = [pathArgument];
  const opened = toolPath(context.paths, written, { variants: surface === "read" });
  const subject = { kind: "file", path: written } as const;
  if (opened.kind === "invalid") {
    const why = `it is not a usable path: ${opened.why}`;
    return { subject, inputKeys, items: [{ kind: "caution", caution: "refused", value: written, why }] };
  }
  const path = { ...pathName(context.paths, opened.path), written };
  const { direction = "both" } = surfaceOf(surface);
  const skill = surface === "read" ? skillHolding(path, context) : undefined;
  const infrastructure =
    direction === "read" && path.outside && isInfrastructure(path, surface === "grep", context);
  const items: AccessItem[] = [
    ...(skill === undefined ? [] : [{ kind: "skill", name: skill } as const]),
    ...fileAccesses(path, direction, context, infrastructure),
    { kind: "tool", tool: surface, path: given === undefined ? undefined : path },
  ];
  const change = changeBy(surface, input, path.real);
  if (change?.kind === "write") {
    const write = {
      kind: "write",
      cwd: context.paths.realCwd,
      path: path.real,
      content: change.content,
    } as const;
    items.push(...lossAccesses(write, [path.real], () => ({ path }), context));
  }
  const found = { subject: { ...subject, skill, change }, inputKeys, items };
  return surface === "grep" && path.directory ? withSearch(found, path, opened.path, context) : found;
}

/** The grep tool prints lines of the files beneath `root`, and some of those files may be denied. */
function withSearch(
  found: CallAccesses,
  root: PathName,
  directory: string,
  context: CallContext,
): CallAccesses {
  const { policy, filtersOutput } = context;
  const deniesByName = policy.rules.some(({ surface, action }) => surface === "grep" && action === "deny");
  if (!deniesByName && !mayDenyBeneath(policy, root, "read")) return found;
  if (filtersOutput) return { ...found, search: { directories: [directory], byGrepTool: true } };
  const check = deniedToGrepCheck(root, deniesByName, context);
  return { ...found, items: [...found.items, check] };
}

export function fileAccesses(
  path: PathName,
  direction: Direction,
  context: CallContext,
  infrastructure = false,
): Access[] {
  const accesses: Access[] = [{ kind: "path", direction, path, infrastructure }];
  if (context.paths.resolve(path.absolute).kind === "unresolved") {
    accesses.push({ kind: "partial-path", direction, sources: [path.written], prefix: "", suffix: "" });
  }
  return [
    ...accesses,
    ...protectedAccesses(path, direction === "read" ? undefined : "entry", undefined, context),
  ];
}

/** The input is not trusted to have the usual shape, because another extension may offer a tool of the same name. */
function changeBy(surface: string, input: ToolCall["input"], real: string): FileChange | undefined {
  if (surface === "write") return { kind: "write", real, content: String(input.content ?? "") };
  if (surface !== "edit" || !Array.isArray(input.edits)) return undefined;
  const edits = input.edits.map((edit) => ({
    oldText: String(edit?.oldText ?? ""),
    newText: String(edit?.newText ?? ""),
  }));
  return { kind: "edit", real, edits };
}
