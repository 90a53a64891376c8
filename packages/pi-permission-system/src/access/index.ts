/** From a tool call to its accesses, and from those to a verdict. */
export { type Assessment, assess, assessSkill, momentOf } from "./assess.ts";
export type { Gist, Reading, ToolCall } from "./call.ts";
export type { HostFacts, Moment, Scene, Skill } from "./scene.ts";
export { isDeniedByName } from "./shell.ts";
export { FILE_TOOLS } from "./tools.ts";
