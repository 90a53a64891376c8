import type { Paths } from "@pi-permissions/path-canon";
import type { Access, Finding, Settings, Verdict } from "@pi-permissions/policy-core";
import type { Placement, Subject } from "./access/call.ts";
import type { MergedConfig } from "./config/merge.ts";
import type { Mode } from "./modes/mode.ts";

/** What the policy says of one call. */
export interface Assessment {
  readonly verdict: Verdict;
  readonly subject: Subject;
  /** Everything that the call would do. */
  readonly accesses: readonly Access[];
  /** The keys of the input that were read. If one of them changes, assess the call again. */
  readonly inputKeys: readonly string[];
  /** The config and the view of the disk that the verdict comes from. */
  readonly config: MergedConfig;
  readonly paths: Paths;
  /** The mode under which the call was assessed. */
  readonly mode: Mode;
  /**
   * Present if the verdict relies on `filtersOutput`. Call it once the tool has run, then pass each line of the
   * output to the function that it returns, in order, and withhold the lines for which that is true. The
   * function keeps state, so make a new one for each copy of the output. For a copy whose start is cut off, set
   * `lacksStart`: the lines of a diff are then withheld until one names a file.
   */
  readonly createLineFilter?:
    | ((options?: { readonly lacksStart?: boolean }) => (line: string) => boolean)
    | undefined;
  /**
   * Present if the verdict relies on `takesCheckpoints`. These are the real paths whose loss has no finding only
   * because a checkpoint will hold them. If it does not, assess the call again with `withoutCheckpoint`.
   */
  readonly reliesOnCheckpoint?: readonly string[] | undefined;
  /** Where a shell call has to run. It is absent for other calls, and if the `sandbox` setting is off. */
  readonly containment?: Containment | undefined;
}

export type Containment =
  | (Extract<Placement, { kind: "contained" }> & {
      /** Whether `@contained` allowed a part of the call. */
      readonly isReliedOn: boolean;
    })
  | Exclude<Placement, { kind: "contained" }>;

export function containmentOf(placement: Placement, { findings }: Verdict): Containment {
  if (placement.kind !== "contained") return placement;
  const isReliedOn = findings.some(({ action, rule }) => action === "allow" && rule.pattern === "@contained");
  return { ...placement, isReliedOn };
}

/** The findings that make the verdict an ask or a deny. An allow has none. */
export function blockingFindings(verdict: Verdict): Finding[] {
  return verdict.action === "allow" ? [] : verdict.findings.filter(({ action }) => action === verdict.action);
}

/** Whether the verdict is an ask that yolo mode answers. The verdict itself never takes that mode into account. */
export function isClearedByYolo(
  verdict: Verdict,
  { yoloMode }: Partial<Settings>,
  mode: Mode = "normal",
): boolean {
  const isOn = yoloMode === true || mode === "yolo";
  const isClearable = ({ clearedBy }: Finding): boolean => clearedBy === "link" || clearedBy === "yolo";
  return isOn && verdict.action === "ask" && blockingFindings(verdict).every(isClearable);
}

/**
 * Whether an approval of the call as it was assessed `before` still holds. It does not if the call is now denied, would
 * run elsewhere, or asks about something else.
 */
export function isStillApproved(before: Assessment, now: Assessment): boolean {
  if (now.verdict.action === "deny" || now.containment?.kind !== before.containment?.kind) return false;
  // The approval of a loss is for what the human was told would be lost.
  const key = ({ surface, value, access }: Finding): string =>
    `${surface} ${value} ${access.kind === "irreversible" ? access.why : ""}`;
  const cleared = new Set(blockingFindings(before.verdict).map(key));
  return blockingFindings(now.verdict).every((finding) => cleared.has(key(finding)));
}
