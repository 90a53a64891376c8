import type { RepositoryUse } from "../analysis.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { directoryAfter } from "../state/targets.ts";
import type { Call } from "./context.ts";
import { hijackOf } from "./hijack.ts";

const NAMES_REPOSITORY = /\bGIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE)\b/;

const EVERY_HOOK = ["*"];

/** What a call does with a git repository. `isPlain` says that the line gives it only harmless variables. */
export function repositoryOf(call: Call, behaviour: Behaviour, isPlain: boolean): RepositoryUse | undefined {
  const { isElsewhere, writesElsewhere, onlyQueries, isUnsigned, maySign, hooks, shows, ...rest } =
    behaviour.repository ?? {};
  if (!behaviour.traits?.usesRepository && !hooks && !onlyQueries) return undefined;
  const { walk } = call.context;
  if (!behaviour.readOnly && !behaviour.isQuery && !onlyQueries)
    Object.assign(rest, writesOf(behaviour, isPlain));
  const isNamed = isElsewhere || NAMES_REPOSITORY.test(hijackOf(call.state) ?? "");
  const directory = isNamed
    ? undefined
    : directoryAfter(walk.options.paths, call.directory, behaviour.entered).real;
  if (!shows) return { ...rest, directory };
  // An option, a setting or a variable that is not known to be harmless may change the form of a patch.
  if (isPlain && behaviour.readOnly && !walk.execRedirected) return { ...rest, directory, shows };
  return { ...rest, directory, shows: { pathspecs: isPlain ? shows.pathspecs : [], format: "other" } };
}

/** Unless its row says otherwise, a call that is no query writes to the repository and may run any hook. */
function writesOf({ repository = {}, proof }: Behaviour, isPlain: boolean): Partial<RepositoryUse> {
  const { writesElsewhere, isUnsigned, maySign, hooks = EVERY_HOOK } = repository;
  return {
    hooks,
    ...(!writesElsewhere && { writes: true }),
    ...(maySign && !isUnsigned && { maySign }),
    ...(!isPlain && !proof && { reconfigured: true }),
  };
}
