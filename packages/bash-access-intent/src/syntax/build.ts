import { LIMITS, LimitExceeded } from "../limits.ts";
import type { Fragment } from "./fragment.ts";
import type { Arm, Branch, ChainStep, Node } from "./tree.ts";

/** A keyword, an operator, or what stands between them. */
export type Item = string | Fragment;

/** Thrown when tree-sitter has accepted a structure that is not valid Bash. */
export class MisreadError extends Error {}

/** Builds each compound node of the grammar from its children. */
export const BUILDERS: Readonly<Record<string, (items: readonly Item[]) => Node>> = {
  compound_statement: (items) => bodyOf(items.slice(1, -1)),
  subshell: (items) => ({ kind: "subshell", body: bodyOf(items.slice(1, -1)) }),
  if_statement: buildIf,
  while_statement: buildWhile,
  for_statement: buildFor,
  case_statement: buildCase,
  function_definition: ([header, , , ...body]) => ({
    kind: "function",
    name: fragmentOf(header, "function").name,
    body: bodyOf(body),
  }),
};

/** Groups commands by their operators, from the loosest to the tightest. */
export function sequenceOf(items: readonly Item[]): Node {
  const nodes: Node[] = [];
  for (const { run, end } of split(items, [";", "&"])) {
    if (end === "&") nodes.push({ kind: "background", body: chainOf(run) });
    else if (run.length > 0) nodes.push(chainOf(run));
  }
  return nodes.length === 1 && nodes[0] ? nodes[0] : { kind: "sequence", nodes };
}

function bodyOf(items: readonly Item[]): Node {
  if (items.length === 0) throw new MisreadError();
  return sequenceOf(items);
}

function chainOf(items: readonly Item[]): Node {
  const [first, ...rest] = split(items, ["&&", "||"]);
  let operator = first.end;
  const steps = rest.map(({ run, end }): ChainStep => {
    const step: ChainStep = { operator: operator === "&&" ? "&&" : "||", node: pipelineOf(run) };
    operator = end;
    return step;
  });
  return steps.length === 0 ? pipelineOf(first.run) : { kind: "chain", first: pipelineOf(first.run), steps };
}

function pipelineOf(items: readonly Item[]): Node {
  const prefixes: Extract<Fragment, { kind: "prefix" }>[] = [];
  const stages: Node[] = [];
  for (const { run } of split(items, ["|", "|&"])) {
    const [head] = run;
    if (typeof head === "object" && head.kind === "prefix" && stages.length === 0) prefixes.push(head);
    else stages.push(stageOf(run));
  }
  const [first] = stages;
  if (!first) throw new MisreadError();
  if (prefixes.length > LIMITS.nesting) throw new LimitExceeded("nesting");
  const typed = first.kind === "simple" ? `time ${first.typed}` : "time";
  return prefixes.reduceRight(
    (body, { keyword, span }): Node =>
      keyword === "time"
        ? { kind: "timed", span, typed, body }
        : { kind: keyword === "!" ? "negated" : "coproc", body },
    stages.length === 1 ? first : { kind: "pipeline", stages },
  );
}

function stageOf([command, redirects, ...excess]: readonly Item[]): Node {
  const body = fragmentOf(command, "command").node;
  if (excess.length > 0) throw new MisreadError();
  if (redirects === undefined) return body;
  const redirected = (body: Node): Node => ({
    kind: "redirected",
    body,
    redirects: fragmentOf(redirects, "redirects").redirects,
  });
  return body.kind === "function" ? { ...body, body: redirected(body.body) } : redirected(body);
}

function buildIf(items: readonly Item[]): Node {
  const branches: Branch[] = [];
  let condition: Node | undefined;
  let otherwise: Node | undefined;
  for (const { run, end } of split(items.slice(1, -1), ["then", "elif", "else"])) {
    if (end === "then") condition = bodyOf(run);
    else if (condition) {
      branches.push({ condition, body: bodyOf(run) });
      condition = undefined;
    } else otherwise = bodyOf(run);
  }
  return { kind: "if", branches, otherwise };
}

function buildWhile(items: readonly Item[]): Node {
  const [condition, body] = split(items.slice(1, -1), ["do"]);
  return {
    kind: items[0] === "until" ? "until" : "while",
    condition: bodyOf(condition.run),
    body: bodyOf(body?.run ?? []),
  };
}

function buildFor(items: readonly Item[]): Node {
  const header = items[1];
  const body = bodyOf(items.slice(items.indexOf("do") + 1, -1));
  if (typeof header === "object" && header.kind === "counter") {
    return { kind: "while", condition: { ...header, kind: "arithmetic" }, body };
  }
  return { ...fragmentOf(header, "for", "select"), body };
}

function buildCase(items: readonly Item[]): Node {
  const arms: Arm[] = [];
  let start = 3;
  items.forEach((item, end) => {
    if (typeof item === "string" || item.kind !== "arm-end") return;
    const { patterns } = fragmentOf(items[start], "patterns");
    arms.push({ patterns, body: sequenceOf(items.slice(start + 2, end)), fallsThrough: item.fallsThrough });
    start = end + 1;
  });
  if (start !== items.length - 1) throw new MisreadError();
  return { ...fragmentOf(items[1], "case"), arms };
}

function fragmentOf<K extends Fragment["kind"]>(
  item: Item | undefined,
  ...kinds: K[]
): Fragment & { kind: K } {
  const isOfKind = (fragment: Fragment): fragment is Fragment & { kind: K } =>
    kinds.some((kind) => kind === fragment.kind);
  if (typeof item !== "object" || !isOfKind(item)) throw new MisreadError();
  return item;
}

interface Run {
  readonly run: Item[];
  /** The separator that follows the run. */
  end?: string;
}

function split(items: readonly Item[], separators: readonly string[]): [Run, ...Run[]] {
  let last: Run = { run: [] };
  const runs: [Run, ...Run[]] = [last];
  for (const item of items) {
    if (typeof item === "string" && separators.includes(item)) {
      last.end = item;
      last = { run: [] };
      runs.push(last);
    } else last.run.push(item);
  }
  return runs;
}
