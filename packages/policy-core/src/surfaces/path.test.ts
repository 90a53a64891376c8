import { rmSync, symlinkSync } from "node:fs";
import { createPaths, windows } from "@pi-permissions/path-canon";
import { afterAll, describe, expect, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { findings, policyOf, somewhere, touch, use } from "../../test/build.ts";
import {
  type Action,
  createPolicy,
  decide,
  followLinks,
  lookup,
  mayDenyBeneath,
  overlappingRules,
  type Permission,
  pathAccess,
  pathName,
} from "../index.ts";

type Rules = Record<string, Action>;

test.each<[Permission, Parameters<typeof touch>, string[]]>([
  [{ "*": "deny" }, ["read", "src/a.ts"], []],
  [{ "*": "deny" }, ["read", "/etc/hosts"], ["deny external_directory_read *"]],
  [{}, ["both", "/etc/hosts"], ["ask external_directory *"]],
  [{ path: "ask" }, ["both", "/etc/hosts"], ["ask path *", "ask external_directory *"]],
  [{ path: { "~/project/src/*": "deny" } }, ["write", "src/a.ts"], ["deny path_write ~/project/src/*"]],
  [{ path: { "src/*": "deny" } }, ["read", "/home/dev/project/src/a.ts"], ["deny path_read src/*"]],
  [{ path: { "./src/*": "deny" } }, ["read", "src/a.ts"], ["deny path_read ./src/*"]],
  [{ path: { "*": "ask", "./*": "allow" } }, ["read", "./a.ts"], ["allow path_read ./*"]],
  [
    { external_directory: { "./*": "allow" } },
    ["read", "./hosts", "/etc"],
    ["ask external_directory_read *"],
  ],
  [
    { path: { ".env": "deny" } },
    ["read", ".env", "/srv"],
    ["deny path_read .env", "ask external_directory_read *"],
  ],
  [
    { external_directory: { "src/*": "allow" } },
    ["read", "src/a.ts", "/srv"],
    ["ask external_directory_read *"],
  ],
  [{ path: { "*": "ask", "src/*": "allow" } }, ["read", "src/../a.ts"], ["ask path_read *"]],
  [{ path: { "*": "ask", "src/*": "allow" } }, ["read", "docs/../src/a.ts"], ["allow path_read src/*"]],
  [{ external_directory: { "../*": "allow" } }, ["read", "../a.ts"], ["ask external_directory_read *"]],
  [{ external_directory: { "../*": "deny" } }, ["read", "../a.ts"], ["deny external_directory_read ../*"]],
  [{ path_write: "deny", path: "allow" }, ["both", "a.ts"], ["allow path_read *", "deny path_write *"]],
  [{ path: { "*": "allow", "*.ts": "deny" }, path_read: "allow" }, ["read", "a.ts"], ["allow path_read *"]],
  [
    { path: { "a*": "ask" }, path_write: { "*.ts": "ask" } },
    ["both", "a.ts"],
    ["ask path_read a*", "ask path_write *.ts"],
  ],
  [{ path: { "*": "ask", "a..b/*": "allow" } }, ["read", "a..b/c.ts"], ["allow path_read a..b/*"]],
  [{ "*": "allow", path: { "*.TS": "deny", "a\\b.ts": "deny" } }, ["read", "a/b.ts"], []],
  [{ "*_read": "ask" }, ["read", "/etc/hosts"], ["ask path_read *", "ask external_directory_read *"]],
  [{ "*_write": "deny" }, ["both", "a.ts"], ["deny path_write *"]],
  [{ "pat?": "deny" }, ["both", "a.ts"], ["deny path *"]],
  [{ path_read: "ask", path_write: "ask" }, ["both", "a.ts"], ["ask path_read *", "ask path_write *"]],
])("%j on %j", (permission, access, expected) => {
  expect(findings(policyOf(permission), touch(...access))).toEqual(expected);
});

test("a file tool is judged on its own surface by every name of its path, or as * without one", () => {
  const policy = policyOf({
    edit: { "*": "allow", "/home/dev/project/a.ts": "deny" },
    ls: { "src/*": "allow" },
  });
  expect(findings(policy, [use("edit", "a.ts"), use("edit", "b.ts"), use("ls"), use("ls", "docs")])).toEqual([
    "deny edit /home/dev/project/a.ts",
    "allow edit *",
    "ask ls *",
    "ask ls *",
  ]);
});

test("links may clear a tool's ask, but not a path's", () => {
  const { findings } = decide(policyOf(), [use("read", "/etc/hosts"), touch("read", "/etc/hosts")]);
  expect(findings.map(({ value, clearedBy }) => `${value} ${clearedBy}`)).toEqual([
    "/etc/hosts link",
    "/etc/hosts yolo",
  ]);
});

test("a grant keeps to its direction, and a family's covers both", () => {
  const granted = (surface: string) =>
    findings(policyOf(), touch("both", "/etc/hosts"), [{ surface, pattern: "/etc/*" }]);
  expect(granted("external_directory_read")).toEqual([
    "allow external_directory_read /etc/*",
    "ask external_directory_write *",
  ]);
  expect(granted("external_directory")).toEqual(["allow external_directory /etc/*"]);
});

test.each<[Permission, "read" | "write", string[]]>([
  [{ external_directory: "deny" }, "read", ["allow external_directory_read <infrastructure-read>"]],
  [
    { external_directory: { "/opt/*": "ask" } },
    "read",
    ["allow external_directory_read <infrastructure-read>"],
  ],
  [{ external_directory: { "/opt/*": "deny" } }, "read", ["deny external_directory_read /opt/*"]],
  [{ path: "deny" }, "read", ["deny path_read *", "allow external_directory_read <infrastructure-read>"]],
  [{}, "write", ["ask external_directory_write *"]],
])("the host's own files under %j, to %s", (permission, direction, expected) => {
  expect(
    findings(policyOf(permission), { ...touch(direction, "/opt/pi/a.md"), infrastructure: true }),
  ).toEqual(expected);
});

test.each([
  ["c:/users/dev/SECRET/*", "C:\\Users\\dev\\secret\\a.txt"],
  ["~/secret/*", "/c/Users/dev/Secret/a.txt"],
  ["/c/users/dev/secret/*", "..\\secret\\a.txt"],
  ["src/*.env", "src\\a.env"],
  ["src\\*.ENV", "SRC/a.env"],
])("on Windows, %s denies %s", (pattern, written) => {
  const paths = createPaths({
    cwd: "C:\\Users\\dev\\app",
    home: "C:\\Users\\dev",
    flavour: windows,
    disk: () => ({ kind: "directory" }),
  });
  const policy = followLinks(
    createPolicy([{ scope: "global", permission: { "*": "allow", path: { [pattern]: "deny" } } }], paths),
    paths,
  );
  const actions = [written, "other.txt"].map(
    (path) => decide(policy, [pathAccess(paths, "read", path)]).action,
  );
  expect(actions).toEqual(["deny", "allow"]);
});

test("on Windows, a rule's directory may be a junction", () => {
  const disk = (path: string) =>
    path === "C:\\keys" ? ({ kind: "link", target: "D:\\vault" } as const) : ({ kind: "directory" } as const);
  const paths = createPaths({ cwd: "C:\\app", home: "C:\\me", flavour: windows, disk });
  const policy = createPolicy(
    [{ scope: "global", permission: { path: { "C:\\keys\\*.pem": "deny" } } }],
    paths,
  );
  expect(decide(followLinks(policy, paths), [pathAccess(paths, "read", "D:\\vault\\a.pem")]).action).toBe(
    "deny",
  );
});

describe("links on a real disk", () => {
  const world = createWorld({
    files: {
      ".env": "",
      "src/a.ts": "",
      "~/notes/todo.txt": "",
      "~/notes/inner/x": "",
      "~/vault/key": "",
      "~/vault/config": "",
    },
    links: {
      alias: ".env",
      key: "~/vault/key",
      "~/vault/out": "~/notes/todo.txt",
      link: "~/notes",
      inner: "~/notes/inner",
      loop: "loop",
      lib: "src",
      "~/.ssh": "~/vault",
      "~/../door": "home",
    },
  });
  afterAll(world.remove);
  const door = world.path("~/../door");
  const look = (home = world.home) => createPaths({ cwd: `${home}/project`, home });
  const policyFor = (path: Rules, home?: string) =>
    createPolicy([{ scope: "global", permission: { "*": "allow", path } }], look(home));
  const read = (policy: ReturnType<typeof policyFor>, written: string, home?: string) =>
    decide(followLinks(policy, look(home)), [pathAccess(look(home), "read", written)]).action;

  test.each<[Rules, string, Action]>([
    [{ "*.env": "deny" }, "alias", "deny"],
    [{ alias: "deny" }, "alias", "deny"],
    [{ "*": "deny", "link/*": "allow" }, "link/todo.txt", "allow"],
    [{ "~/notes/*": "ask", "link/*": "allow" }, "link/todo.txt", "allow"],
    [{ "*": "ask", "~/notes/*": "allow" }, "link/todo.txt", "allow"],
    [{ "*.env": "deny", alias: "allow" }, "alias", "deny"],
    [{ "*.env": "deny", alias: "ask" }, "alias", "deny"],
    [{ "src/*": "deny", "lib/*": "allow" }, "lib/a.ts", "deny"],
    [{ "src/*": "deny", "src/a.ts": "allow", "lib/*": "allow" }, "lib/a.ts", "allow"],
    [{ "~/notes/todo.txt": "deny", "~/project/link/*": "allow" }, "link/todo.txt", "deny"],
    [{ "~/*": "deny", "~/project/link/*": "allow" }, "../notes/todo.txt", "deny"],
    [{ "*": "ask", "~/project/*": "allow" }, "inner/../todo.txt", "ask"],
    [{ "*": "ask", "~/project/../notes/*": "allow" }, "../notes/todo.txt", "ask"],
    [{ "~/project/../notes/*": "deny" }, "link/todo.txt", "deny"],
    [{ "~/.ssh/*": "deny" }, "../vault/key", "deny"],
    [{ "~/.ssh/key": "deny" }, "../vault/key", "deny"],
    [{ "~/.ssh/k*": "deny" }, "../vault/config", "allow"],
    [{ "*": "ask", "~/.ssh/*": "allow" }, "../vault/key", "allow"],
    [{ "~/.ssh/*": "deny", "~/.ssh/config": "allow" }, "../.ssh/config", "allow"],
    [{ "~/.ssh/*": "deny", "~/project/key": "allow" }, "key", "deny"],
    [{ "link/todo.txt": "deny", "~/project/link/*": "allow" }, "link/todo.txt", "allow"],
    [{ "*": "ask", "~/project/link/*": "allow", "link/*": "deny" }, "../notes/todo.txt", "allow"],
    [{ "~/.ssh/*": "deny" }, "../.ssh/out", "deny"],
    [{ "*": "ask", "*/project/link/*": "allow" }, "link/todo.txt", "allow"],
    [{ "~/.ssh/*": "deny", "*/.ssh/config": "allow" }, "../.ssh/config", "deny"],
    [{ "~/.ssh/key": "deny", "~/.ssh/*": "allow", "~/project/x": "ask" }, "../notes/todo.txt", "allow"],
  ])("%j on %s is %s", (rules, written, expected) => {
    expect(read(policyFor(rules), written)).toBe(expected);
  });

  test.each<[Rules, string, Action]>([
    [{ "~/notes/*": "deny" }, world.path("~/notes/todo.txt"), "deny"],
    [{ "~/*.txt": "deny" }, world.path("~/notes/todo.txt"), "deny"],
    [{ "*.txt": "deny", "~/notes/todo.txt": "allow" }, "link/todo.txt", "allow"],
    [{ "src/*": "deny" }, world.path("src/a.ts"), "deny"],
    [{ "lib/*": "deny" }, world.path("lib/a.ts"), "deny"],
  ])("with a home that is a link, %j on %s is %s", (rules, written, expected) => {
    expect(read(policyFor(rules, door), written, door)).toBe(expected);
  });

  test("links are followed for a untrusted file, and for a path that is partly known", () => {
    const untrusted = {
      scope: "project",
      trust: "tighten-only",
      permission: { path: { "~/.ssh/*": "deny" } },
    } as const;
    const policy = followLinks(createPolicy([untrusted], look()), look());
    const beneath = { ...somewhere(undefined), root: pathName(look(), "../vault") };
    expect([read(policy, "../vault/key"), decide(policy, [beneath]).action]).toEqual(["deny", "deny"]);
  });

  test("decide and the queries follow links for a caller who has not", () => {
    const policy = policyFor({ "~/.ssh/*": "deny" });
    const key = pathName(look(), "../vault/key");
    expect([
      decide(policy, [pathAccess(look(), "read", "../vault/key")]).action,
      lookup(policy, "path_read", key).action,
      mayDenyBeneath(policy, pathName(look(), "../vault"), "read"),
      overlappingRules(policy, { surface: "path_read", pattern: key.real }).map((rule) => rule.pattern),
    ]).toEqual(["deny", "deny", true, ["~/.ssh/*"]]);
  });

  test("a policy from followLinks keeps the links that it saw, and its original stays current", () => {
    const policy = policyFor({ "~/later/*": "deny" });
    const before = followLinks(policy, look());
    symlinkSync("vault", world.path("~/later"));
    const access = pathAccess(look(), "read", "../vault/key");
    expect([before, policy].map((each) => decide(each, [access]).action)).toEqual(["allow", "deny"]);
  });

  test("a project at the root of the disk has relative names too", () => {
    expect(pathName(createPaths({ cwd: "/" }), "/nowhere/a").relative).toEqual(["nowhere/a"]);
  });

  test("a link that changes is followed anew, and one that does not costs no new policy", () => {
    const policy = policyFor({ "~/moving/*": "deny" });
    expect(followLinks(policy, look())).toBe(followLinks(policy, look()));
    symlinkSync("vault", world.path("~/moving"));
    expect([read(policy, "../vault/key"), read(policy, "../notes/todo.txt")]).toEqual(["deny", "allow"]);
    expect(followLinks(policy, look())).toBe(followLinks(policy, look()));
    rmSync(world.path("~/moving"));
    symlinkSync("notes", world.path("~/moving"));
    expect([read(policy, "../vault/key"), read(policy, "../notes/todo.txt")]).toEqual(["allow", "deny"]);
  });

  test.each([
    [".", { real: world.project, relative: ["."], outside: false, directory: true }],
    [
      "lib/a.ts",
      { real: world.path("src/a.ts"), relative: ["lib/a.ts", "src/a.ts"], outside: false, directory: false },
    ],
    ["link", { real: world.path("~/notes"), relative: ["link"], outside: true, directory: true }],
    ["..", { real: world.home, relative: [], outside: true, directory: true, aboveProject: true }],
    ["loop", { real: world.path("loop"), relative: ["loop"], outside: true, directory: false }],
    ["src/../link", { real: world.path("~/notes"), relative: ["link"], outside: true, directory: true }],
  ])("the names of %s", (written, names) => {
    expect(pathName(look(), written)).toEqual({ written, absolute: world.path(written), ...names });
  });

  test("what the caller already knows is not looked up again", () => {
    const real = world.path("link");
    expect(pathName(look(), "link", { real })).toMatchObject({ real, outside: false, directory: false });
    expect(pathName(look(), "new", { directory: true }).directory).toBe(true);
  });
});
