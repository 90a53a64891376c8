import { ACTION, dropsData, publishes, publishesPackage, withLoss } from "../losses.ts";
import type { Row, Table } from "../row.ts";
import { PYTHON_REGISTRY } from "./registries.ts";

function releases(pattern: RegExp): Row {
  return withLoss(ACTION, publishes("a release"), pattern);
}

function runsTasks(options: string): Row {
  return { ...ACTION, options, operands: "task..." };
}

const MAVEN = runsTasks("-q,--quiet -o,--offline -B,--batch-mode");
const GRADLE = runsTasks(
  "-q,--quiet -i,--info --offline --no-daemon --stacktrace --continue -x,--exclude-task= -p,--project-dir=guess",
);

/** Tools that publish packages and releases. A package manager's own `publish` is in its row. */
export const RELEASES: Table = {
  twine: publishesPackage({ ...ACTION, ...PYTHON_REGISTRY }, /(?:^| )upload\b/),
  "flit maturin jsr vsce ovsx lerna changeset wasm-pack": publishesPackage(
    ACTION,
    /^(?:-\S+ )*(?:publish|upload)(?: |$)/,
  ),
  "dart flutter": publishesPackage(ACTION, /^pub publish(?!.* -n\b)/),
  pod: publishesPackage(ACTION, /^trunk push\b/),
  nuget: publishesPackage(ACTION, /^push\b/),
  "mvn mvnw": publishesPackage(MAVEN, /(?:^| )(?:deploy(?::deploy\S*)?|release:perform)(?: |$)/),
  "gradle gradlew": publishesPackage(GRADLE, /(?:^|[ :])publish(?!\w*ToMavenLocal)\w*(?: |$)/),
  dotnet: withLoss(publishesPackage(ACTION, /^nuget push\b/), dropsData("a database"), /^ef database drop\b/),
  mix: withLoss(
    publishesPackage(ACTION, /(?:^| )hex\.publish\b/),
    dropsData("a database"),
    /(?:^| )ecto\.(?:drop|reset)\b/,
  ),
  "semantic-release release-it": releases(/^(?!(?:.* )?(?:-[dhv]|--version|--release-version)(?: |$))/),
  goreleaser: releases(/^(?:$|release\b(?!.*--(?:snapshot|skip[= -]\S*publish)))/),
};
