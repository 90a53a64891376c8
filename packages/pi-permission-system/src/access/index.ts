/** From a tool call to its accesses, and from those to a verdict. */
export { type Assessment, assess, assessSkill, momentOf } from "./assess.ts";
export type { Gist, ToolCall } from "./call.ts";
export type { HostFacts, Scene, Skill } from "./scene.ts";
