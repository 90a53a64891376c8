import { createPaths } from "@pi-permissions/path-canon";
import { decide, followLinks, type Verdict } from "@pi-permissions/policy-core";
import type { Reading, ToolCall } from "./call.ts";
import type { Moment, Scene } from "./scene.ts";
import { readShellCall } from "./shell.ts";
import { readToolCall } from "./tools.ts";

export interface Assessment extends Reading {
  readonly verdict: Verdict;
  readonly moment: Moment;
}

/** What the policy says of a call, as the disk is now. It runs nothing and asks nobody. */
export function assess(call: ToolCall, scene: Scene, moment: Moment = momentOf(scene)): Assessment {
  return judge(readShellCall(call, moment) ?? readToolCall(call, moment), moment);
}

/** What the policy says of a skill that was invoked by name. */
export function assessSkill(name: string, scene: Scene, moment: Moment = momentOf(scene)): Assessment {
  return judge({ gist: { kind: "skill", name }, accesses: [{ kind: "skill", name }], keys: [] }, moment);
}

export function momentOf(scene: Scene): Moment {
  const paths = createPaths({ cwd: scene.place.cwd, home: scene.place.home });
  return { ...scene, paths, policy: followLinks(scene.config.policy, paths) };
}

function judge(reading: Reading, moment: Moment): Assessment {
  return { ...reading, verdict: decide(moment.policy, reading.accesses, moment.grants), moment };
}
