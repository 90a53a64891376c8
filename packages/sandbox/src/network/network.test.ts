import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createWorld } from "../../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../../testkit/sandbox.ts";
import { programFiles } from "../child/start.ts";
import { createSandbox } from "../index.ts";

const ON_LINUX = HAS_SANDBOX && process.platform === "linux";
const HAS_IPV6 = await once(createTcpServer().listen(0, "::1").unref(), "listening").then(
  Boolean,
  () => false,
);
const PATIENT = { timeout: 30_000 };

const world = createWorld({
  files: {
    "serve.cjs": `const [port, host] = process.argv.slice(2);
      require("http").createServer((request, response) => {
        if (request.url === "/stop") return response.end(() => process.exit());
        if (request.url === "/echo") return request.pipe(response);
        const { url, headers } = request;
        response.end(url === "/" ? "session" : JSON.stringify({ url, headers }));
      }).listen(port, host);`,
    "crate/Cargo.toml":
      '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\na = "1"',
    "crate/src/main.rs": "fn main() {}",
    "crate/.cargo/config.toml":
      '[source.crates-io]\nreplace-with = "made-up"\n[source.made-up]\nregistry = "sparse+https://cargo.invalid/"',
  },
});
const env = {
  ...world.env,
  PI_SANDBOX_MACOS: process.env.PI_SANDBOX_MACOS,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  npm_config_update_notifier: "false",
  npm_config_offline: "false",
};
const sandbox = createSandbox({ env });
afterAll(async () => {
  await sandbox.close();
  world.remove();
});

/** Runs a line as one call. `asked` has each question that its callback got. */
async function call(line, { answer = (_) => false, ...plan } = {}) {
  const asked = [];
  const allowHost = (destination) => {
    asked.push(`${destination.host} ${destination.port}`);
    return answer(destination);
  };
  const options = { cwd: world.project, allowHost };
  const { stdout, refusedHosts } = await sandbox.run(
    ["bash", "-c", line],
    { writable: [world.home], ...plan },
    options,
  );
  return { stdout, asked, refused: refusedHosts.map(({ host, port }) => `${host} ${port}`) };
}

async function onMachine(server, host = "127.0.0.1") {
  await once(server.listen(0, host), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}
const machineServer = (host) =>
  onMachine(
    createServer((_, response) => response.end("machine")),
    host,
  );

async function freePort() {
  const server = createTcpServer();
  const port = await onMachine(server);
  await once(server.close(), "close");
  return port;
}

async function startInSession(port, host = "127.0.0.1") {
  const wait = `until curl -sf --noproxy '*' localhost:${port}; do sleep 0.05; done`;
  await call(`node serve.cjs ${port} ${host} >/dev/null 2>&1 & ${wait}`);
  onTestFinished(() => call(`curl -s --noproxy '*' localhost:${port}/stop`));
}

const browse = (url) =>
  fetch(url, { headers: { connection: "close" } }).then(
    (page) => page.text(),
    () => "refused",
  );
const allow = () => true;
/** macOS sends nothing for the loopback to the proxy unless it is told to. */
const CURL = "curl -sf --noproxy ''";
const socks = (host) => `${CURL} --proxy "\${http_proxy/http/socks5h}" ${host}`;

describe.skipIf(!HAS_SANDBOX)("the proxy", () => {
  test.each([
    ["HTTP", (url) => `${CURL} ${url}`],
    ["CONNECT", (url) => `${CURL} --proxytunnel ${url}`],
    ["SOCKS", socks],
  ])("connects over %s only if the call's callback allows it", async (_, lineFor) => {
    const port = await machineServer();
    const [line, asked] = [lineFor(`127.0.0.1:${port}`), [`127.0.0.1 ${port}`]];
    expect(await call(line, { answer: allow })).toEqual({ stdout: "machine", asked, refused: [] });
    expect(await call(line)).toEqual({ stdout: "", asked, refused: asked });
  });

  test.each([
    ["throws", () => JSON.parse("{")],
    ["rejects", () => Promise.reject(new Error("no"))],
    ["gives something other than true", () => "deny"],
  ])("refuses when the callback %s", async (_, answer) => {
    const port = await machineServer();
    const asked = [`127.0.0.1 ${port}`];
    expect(await call(`${CURL} 127.0.0.1:${port}`, { answer })).toEqual({
      stdout: "",
      asked,
      refused: asked,
    });
  });

  test("holds connections for one answer, which another call does not share", async () => {
    const port = await machineServer();
    const [get, asked] = [`${CURL} 127.0.0.1:${port}`, [`127.0.0.1 ${port}`]];
    let other = {};
    const answer = async () => {
      other = await call(get);
      return true;
    };
    expect(await call(`${get} & ${get} & ${get} & wait; ${get}`, { answer })).toEqual({
      stdout: "machine".repeat(4),
      asked,
      refused: [],
    });
    expect(other).toEqual({ stdout: "", asked, refused: asked });
  });

  test("reports a destination that was still waiting when the call ended", async () => {
    const answer = () => new Promise(() => world.write("was-asked", ""));
    const line = `${CURL} slow.invalid >/dev/null 2>&1 & until [ -e was-asked ]; do sleep 0.05; done`;
    expect((await call(line, { answer })).refused).toEqual(["slow.invalid 80"]);
  });

  test("refuses a connection that names no call, and asks nobody", async () => {
    const port = await machineServer();
    const through = (proxy) => `${CURL} --proxy "${proxy}" 127.0.0.1:${port}`;
    const line = [`\${http_proxy##*@}`, `\${http_proxy/srt./srt.0}`].map(through).join("; ");
    expect(await call(line, { answer: allow })).toEqual({ stdout: "", asked: [], refused: [] });
  });

  test("gives the callback one spelling of each host, and none that is no host", async () => {
    const port = await machineServer();
    const hosts = [
      "A.Invalid",
      "a.invalid.",
      "a.invalid..",
      "*.invalid",
      "LOCALHOST.",
      "0x7f.1",
      "2130706433",
    ];
    hosts.push("[::ffff:127.0.0.1]", "[0:0:0:0:0:0:0:1]");
    world.write(
      "spell.cjs",
      `const { host, port, username, password } = new URL(process.env.http_proxy);
      const headers = { "proxy-authorization": "Basic " + btoa(username + ":" + password) };
      (async () => {
        for (const path of ${JSON.stringify(hosts.map((host) => `${host}:${port}`))}) {
          const request = require("http").request({ host: "127.0.0.1", port, method: "CONNECT", path, headers, agent: false });
          (await require("events").once(request.end(), "connect"))[1].destroy();
        }
      })();`,
    );
    const { asked } = await call("NODE_USE_ENV_PROXY=0 node spell.cjs");
    expect(asked).toEqual(["a.invalid", "localhost", "127.0.0.1", "::1"].map((host) => `${host} ${port}`));
  });

  test.for([
    ["curl", "curl https://curl.invalid"],
    ["wget", "wget --tries 1 https://wget.invalid"],
    ["git", "git clone https://git.invalid/a"],
    ["npm", "npm view a --registry https://npm.invalid --fetch-retries 0"],
    ["pip3", "pip3 download a --retries 0 --disable-pip-version-check --isolated -i https://pip3.invalid"],
    ["cargo", "cd crate && CARGO_NET_RETRY=0 CARGO_NET_OFFLINE=false cargo fetch"],
    ["node", `node -e 'fetch("https://node.invalid")'`],
  ])("is used by %s", async ([program, line], { skip }) => {
    skip(spawnSync(program, ["--version"], { env }).status !== 0, `${program} is not installed`);
    expect((await call(line)).refused).toEqual([`${program}.invalid 443`]);
  });

  test("runs code that a command cannot change", async () => {
    const files = [join(import.meta.dirname, "../programs/runtime.ts"), ...programFiles()];
    const line = `for file in ${files.map((file) => `'${file}'`).join(" ")} .; do [ -w "$file" ] && echo "$file"; done`;
    const writable = [world.home, join(import.meta.dirname, "../../../..")];
    expect((await call(line, { writable })).stdout).toEqual(".\n");
  });
});

describe.skipIf(!HAS_SANDBOX)("a server of the session", () => {
  test("answers a later call unasked, and the browser, until it stops", async () => {
    const port = await freePort();
    await startInSession(port);
    const line = `curl -s localhost:${port}; node -e 'fetch("http://127.0.0.1:${port}").then((page) => page.text()).then(console.log)'`;
    expect(await call(line)).toEqual({ stdout: "sessionsession\n", asked: [], refused: [] });
    expect(await browse(`http://127.0.0.1:${port}`)).toEqual("session");
    await call(`curl -s localhost:${port}/stop`);
    const isFree = () => {
      const server = createTcpServer().listen(port, "127.0.0.1");
      return once(server, "listening").then(
        () => Boolean(server.close()),
        () => false,
      );
    };
    await expect.poll(isFree, PATIENT).toBe(true);
  });

  test("reaches the browser when it begins to listen after its call", async () => {
    const port = await freePort();
    await call(`(until [ -e go ]; do sleep 0.05; done; node serve.cjs ${port} 127.0.0.1) >/dev/null 2>&1 &`);
    world.write("go", "");
    await expect.poll(() => browse(`http://127.0.0.1:${port}`), PATIENT).toEqual("session");
    await browse(`http://127.0.0.1:${port}/stop`);
  });

  test("gets a request as its client wrote it, and large bodies whole", async () => {
    const port = await freePort();
    await startInSession(port);
    const { stdout } = await call(
      `curl -s --path-as-is -A me -H 'Host: app.test' 'localhost:${port}/a/../b?c'`,
    );
    const { url, headers } = JSON.parse(stdout);
    const { connection: _, ...others } = headers;
    expect([url, others]).toEqual(["/a/../b?c", { host: "app.test", "user-agent": "me", accept: "*/*" }]);

    const body = randomBytes(3_000_000).toString("base64");
    const digest = (data) => createHash("sha256").update(data).digest("hex");
    world.write("body", body);
    await call(`curl -s --data-binary @body localhost:${port}/echo -o echoed`);
    const browsed = await (await fetch(`http://127.0.0.1:${port}/echo`, { method: "POST", body })).text();
    expect([world.read("echoed"), browsed].map(digest)).toEqual([digest(body), digest(body)]);
  });

  test("serves Node's own client as without a sandbox", async () => {
    world.write(
      "clients.mjs",
      `import { once } from "node:events";
      import http from "node:http";
      import net from "node:net";
      import { text } from "node:stream/consumers";
      const start = async (server, at = 0) => (await once(server.listen(at).unref(), "listening")) && server.address().port;
      const get = (options) => once(http.get({ host: "localhost", ...options }), "response").then(([page]) => text(page));
      const server = http.createServer(({ url, socket }, response) => (url === "/reset" ? socket.resetAndDestroy() : response.end("page")));
      server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 101 OK\\r\\nUpgrade: x\\r\\nConnection: Upgrade\\r\\n\\r\\nupgraded"));
      const port = await start(server);
      const upgrade = http.get({ host: "localhost", port, headers: { connection: "Upgrade", upgrade: "x" } });
      const [, socket, head] = await once(upgrade, "upgrade");
      console.log(head + (await text(socket)), await get({ port, path: "/reset" }).catch(({ code }) => code));
      // This server answers once on each connection, and does not say so.
      const single = await start(net.createServer((client) => client.once("data", () => {
        client.write("HTTP/1.1 200 OK\\r\\nContent-Length: 2\\r\\n\\r\\nok");
        client.once("data", () => client.resetAndDestroy()).on("error", () => {}).unref();
      })));
      if (process.platform === "linux") console.log(await get({ port: single }), await get({ port: single }));
      process.exit();`,
    );
    const stdout = `upgraded ECONNRESET\n${ON_LINUX ? "ok ok\n" : ""}`;
    expect(await call("node clients.mjs 2>&1")).toEqual({ stdout, asked: [], refused: [] });
  });

  test("that has not started yet is a failed connection, and no question", async () => {
    const url = `http://localhost:${await freePort()}`;
    const line = `curl -s ${url} || echo curl; node -e 'fetch("${url}").catch(() => console.log("fetch"))'`;
    expect(await call(line)).toEqual({ stdout: "curl\nfetch\n", asked: [], refused: [] });
  });
});

describe.skipIf(!ON_LINUX)("the session's own loopback", () => {
  test.for(["0.0.0.0", "::", "::1"])(
    "shows a server on %s only on the machine's loopback",
    async (host, { skip }) => {
      skip(!HAS_IPV6);
      const port = await freePort();
      await startInSession(port, host);
      const pages = await Promise.all(["127.0.0.1", "[::1]"].map((name) => browse(`http://${name}:${port}`)));
      const row = new RegExp(`(\\w+):${port.toString(16).padStart(4, "0")} \\S+ 0A`, "gi");
      const tables = ["tcp", "tcp6"].map((table) => readFileSync(`/proc/net/${table}`, "utf8")).join("");
      expect(pages).toEqual(["session", "session"]);
      expect([...tables.matchAll(row)].map(([, address]) => address)).toEqual([
        "0100007F",
        `${"0".repeat(24)}01000000`,
      ]);
    },
  );

  test("leaves a taken port to the machine, and takes it once it is free", async () => {
    const server = createServer((_, response) => response.end("machine"));
    const port = await onMachine(server);
    await startInSession(port);
    expect(await call(`curl -s localhost:${port}`)).toEqual({ stdout: "session", asked: [], refused: [] });
    const pages = await Promise.all(["127.0.0.1", "[::1]"].map((name) => browse(`http://${name}:${port}`)));
    expect(pages).toEqual(["machine", "refused"]);
    server.close();
    await expect.poll(() => browse(`http://127.0.0.1:${port}`), PATIENT).toEqual("session");
  });

  test("routes each request of one client by itself", async () => {
    const [inside, outside] = [await freePort(), await machineServer()];
    await startInSession(inside);
    const line = `curl -s ${[inside, outside, inside].map((port) => `localhost:${port}`).join(" ")}`;
    expect(await call(line, { answer: allow })).toEqual({
      stdout: "sessionmachinesession",
      asked: [`localhost ${outside}`],
      refused: [],
    });
  });

  test("lets npm install from a registry on the machine after one question", async () => {
    world.write("package/package.json", '{ "name": "tiny", "version": "1.0.0" }');
    const tarball = execFileSync("tar", ["-cz", "package"], { cwd: world.project });
    const registry = createServer(({ url, headers }, response) => {
      const version = {
        name: "tiny",
        version: "1.0.0",
        dist: { tarball: `http://${headers.host}/tiny.tgz` },
      };
      const about = { name: "tiny", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } };
      response.end(url === "/tiny.tgz" ? tarball : JSON.stringify(about));
    });
    const port = await onMachine(registry);
    world.write("app/package.json", '{ "dependencies": { "tiny": "1" } }');
    world.write("app/.npmrc", `registry=http://127.0.0.1:${port}\naudit=false`);
    expect(await call("cd app && npm install --silent && ls node_modules", { answer: allow })).toEqual({
      stdout: "tiny\n",
      asked: [`127.0.0.1 ${port}`],
      refused: [],
    });
  });

  test("has a port of the machine only while a plan names it", async () => {
    const port = await onMachine(createTcpServer((client) => client.end("greeting")));
    const line = `cat </dev/tcp/127.0.0.1/${port} || echo closed`;
    const hostPorts = [port];
    expect((await call(line)).stdout).toEqual("closed\n");
    expect(await call(line, { hostPorts })).toEqual({ stdout: "greeting", asked: [], refused: [] });
    const held = await sandbox.prepare({ hostPorts });
    await call("true", { hostPorts });
    expect((await call(line)).stdout).toEqual("greeting");
    await held.finish();
    expect((await call(line)).stdout).toEqual("closed\n");
  });

  test("lets a background process keep its call's hosts and ports, and nobody once it has ended", async () => {
    const [proxied, direct] = [await machineServer(), await machineServer()];
    const get = `curl -sf 127.0.0.1:${proxied}; curl -sf --noproxy '*' 127.0.0.1:${direct}`;
    const later = `until [ -e later ]; do sleep 0.05; done; (${get}) >got; exec sleep 100`;
    const plan = { answer: allow, hostPorts: [direct] };
    await call(`echo "$http_proxy" >name; (${later}) >/dev/null 2>&1 & echo $! >pid`, plan);
    world.write("got", "");
    world.write("later", "");
    await expect.poll(() => world.read("got"), PATIENT).toEqual("machinemachine");
    await call("kill $(cat pid); while kill -0 $(cat pid); do sleep 0.05; done");
    expect(await call(`export http_proxy=$(cat name); ${get}`)).toEqual({
      stdout: "",
      asked: [],
      refused: [],
    });
  });

  test("keeps a connection open for the answer after the client has stopped sending", async () => {
    const port = await freePort();
    const server = `const server = require("net").createServer({ allowHalfOpen: true }, (client) => {
      let all = "";
      client.on("data", (data) => (all += data)).on("end", () => client.end(all.toUpperCase()));
      server.close();
    }).listen(${port}, () => console.log())`;
    await call(`read < <(node -e '${server}' 2>/dev/null)`);
    expect(await text(connect({ host: "127.0.0.1", port }).end("all of it"))).toEqual("ALL OF IT");
  });

  test("starts the proxy at the first connection, replaces a program that dies, and leaves none after kill -9", async () => {
    const owner = world.write(
      "owner.mjs",
      `import { createSandbox } from ${JSON.stringify(join(import.meta.dirname, "../index.ts"))};
      const sandbox = createSandbox({ directory: ${JSON.stringify(world.path("~/sandboxes"))} });
      process.on("message", (argv) => sandbox.run(argv, {}).then(() => process.send("done")));`,
    );
    const child = spawn(process.execPath, [owner], {
      env: world.env,
      stdio: ["ignore", "inherit", "inherit", "ipc"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    async function programsAfter(argv) {
      child.send(argv);
      await once(child, "message");
      const rows = execFileSync("ps", ["-ww", "-o", "pid=,args=", "--ppid", String(child.pid)], {
        encoding: "utf8",
      });
      return Object.fromEntries(
        [...rows.matchAll(/(\d+) .*programs\/(relay|runtime)\.ts/g)].map(([, pid, name]) => [name, pid]),
      );
    }
    expect(Object.keys(await programsAfter(["true"]))).toEqual(["relay"]);
    let programs = await programsAfter(["curl", "made-up.invalid"]);
    for (const name of ["runtime", "relay"]) {
      const pid = programs[name];
      process.kill(Number(pid), "SIGKILL");
      await expect.poll(() => existsSync(`/proc/${pid}`), PATIENT).toBe(false);
      programs = await programsAfter(["curl", "made-up.invalid"]);
    }
    expect(Object.keys(programs).sort()).toEqual(["relay", "runtime"]);
    child.kill("SIGKILL");
    await expect
      .poll(() => Object.values(programs).filter((pid) => existsSync(`/proc/${pid}/cwd`)), PATIENT)
      .toEqual([]);
  });
});
