import { checkOneOf } from "../arguments.ts";
import type { Config } from "./schema.ts";

export type PresetName = "strict" | "balanced" | "auto" | "open";

const SECRETS = `      "*.env": "deny",
      ".env.*": "deny",
      "*/.env.*": "deny",
      "*.envrc": "deny",
      "*.dev.vars": "deny",
      "*.dev.vars.*": "deny",
      "*.env.example": "allow",
      "*.env.sample": "allow",
      "*.env.template": "allow",
      "*.dev.vars.example": "allow",
      "*.pem": "deny",
      "*cert.pem": "allow",
      "*chain.pem": "allow",
      "*/ca.pem": "allow",
      "*bundle.pem": "allow",
      "*public.pem": "allow",
      "*.key": "deny",
      "*.p12": "deny",
      "*.pfx": "deny",
      "*.ppk": "deny",
      "*.tfstate": "deny",
      "*.tfstate.backup": "deny",
      "*/id_rsa": "deny",
      "*/id_dsa": "deny",
      "*/id_ecdsa": "deny",
      "*/id_ed25519": "deny",
      "*/credentials.json": "deny",
      "*/.credentials.json": "deny",
      "*/service-account.json": "deny",
      "*/secrets.json": "deny",
      "*/secrets.toml": "deny",
      "*/secrets.yaml": "deny",
      "*/secrets.yml": "deny",
      "*/templates/secrets.yaml": "allow",
      "*/.htpasswd": "deny",
      "*/.pgpass": "deny",
      "*/.my.cnf": "deny",
      "*/.pypirc": "deny",
      "*/.vault-token": "deny",
      "*/.terraformrc": "deny",
      "*/.terraform.d/credentials*": "deny",
      "*/.cargo/credentials*": "deny",
      "*/.gem/credentials": "deny",
      "*/.codex/auth.json": "deny",
      "*/.config/git/credentials": "deny",
      "*/.config/rclone/rclone.conf": "deny",
      "*/.password-store/*": "deny",
      "*/.local/share/keyrings/*": "deny",
      "*/Library/Keychains/*": "deny",
      "~/.ssh": "deny",
      "~/.ssh/*": "deny",
      "~/.gnupg/*": "deny",
      "~/.aws/*": "deny",
      "~/.azure/*": "deny",
      "~/.config/gcloud/*": "deny",
      "~/.kube/config": "deny",
      "~/.docker/config.json": "deny",
      "~/.config/gh/hosts.yml": "deny",
      "~/.pi/agent/auth.json": "deny",
      "~/.pi/agent/mcp-auth.json": "deny",
      "~/.git-credentials": "deny",
      "~/.netrc": "deny",
      "~/.npmrc": "deny",
      // These hold the environment of each running process.
      "/proc/*environ": "deny"`;

/** What `auto` adds to `SECRETS`, because it leaves the home directory open for reading. */
const KEYS_IN_HOME = `
  .mylogin.cnf .local/share/gem/credentials .bundle/config
  .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .yarnrc.yml .config/pnpm/rc
  .composer/auth.json .config/composer/auth.json .config/pypoetry/auth.toml .local/share/uv/credentials/*
  .config/hub .config/glab-cli/* .config/github-copilot/* .authinfo
  .kube/* .oci/* .aliyun/* .boto .s3cfg .mc/* .databrickscfg .snowflake/* .dbt/profiles.yml
  .config/containers/auth.json .config/helm/registry/* .config/doctl/* .config/hcloud/*
  .pulumi/credentials.json .fly/config.yml .config/netlify/* .local/share/com.vercel.cli/* .config/.wrangler/*
  .wrangler/config/* .config/configstore/* .config/stripe/* .sentryclirc .kaggle/*
  .cache/huggingface/token .cache/huggingface/stored_tokens
  .pi/agent/models.json .claude.json .claude/.credentials.json .gemini/oauth_creds.json
  .local/share/opencode/auth.json .local/share/kwalletd/* .config/op/* .config/sops/age/* .pki/*
  .bash_history .zsh_history .local/share/fish/fish_history .psql_history .mysql_history .python_history
  .mozilla/* .thunderbird/* .config/google-chrome/* .config/chromium/* .config/BraveSoftware/*
  .config/microsoft-edge/* Library/Cookies/*`;

const MORE_SECRETS = [
  ...wordsOf(KEYS_IN_HOME).map((name) => `~/${name}`),
  ...["Google/Chrome", "Firefox", "BraveSoftware"].map((name) => `~/Library/Application Support/${name}/*`),
  ...wordsOf("/etc/shadow /etc/shadow- /etc/gshadow /etc/ssh/*_key /etc/ssl/private/* /run/secrets/*"),
];

const CACHES = wordsOf(`
  ~/.cargo/registry ~/.cargo/git ~/.rustup/toolchains ~/go/pkg/mod ~/.m2/repository ~/.gradle/caches
  ~/.nuget/packages ~/.pub-cache/hosted ~/.npm/_cacache ~/.npm/_npx ~/.local/share/pnpm/store ~/Library/pnpm/store
  ~/.yarn/berry/cache ~/.bun/install/cache ~/.cache/pip ~/.cache/uv ~/.cache/pypoetry/virtualenvs`);

function wordsOf(text: string): string[] {
  return text.trim().split(/\s+/);
}

function rule(pattern: string, action: string): string {
  return `"${pattern}": "${action}"`;
}

/** A map of `path` starts with a `*`, so that the `*` of a later file takes that place and lifts no deny. */
function pathRules(denies: string): string {
  return `    // Secrets are out of reach of every tool and command. The last match wins.
    "path": {
      "*": "allow",
${denies}
    },
    // With your approval, a program may take in one of the project's .env files, as "node --env-file" does.
    "path_load": {
      "{cwd}/*.env": "ask",
      "{cwd}/.env.*": "ask",
      "{cwd}/*/.env.*": "ask",
      "*.env.example": "allow",
      "*.env.sample": "allow",
      "*.env.template": "allow"
    },`;
}

const MASK = `  // Tool results do not show the values of inherited secret variables, or the credentials in git's remote URLs.
  "maskSecrets": true,`;

const CHECKPOINTS = `  // "/permission-system undo" takes back what a call did to the project's files.
  "checkpoints": true,`;

const BASH_CWD = `  // The bash tool takes a "cwd" argument, so that the agent needs no "cd".
  "bashCwd": true,`;

const GIT_INTERNALS = `    // Whoever writes these chooses what git runs.
    "path_write": {
      "*/.git": "ask",
      "*/.git/commondir": "ask",
      "*/.git/config": "ask",
      "*/.git/*/config": "ask",
      "*/.git/*config.worktree": "ask",
      "*/.git/hooks": "ask",
      "*/.git/*hooks/*": "ask"
    },`;

const IRREVERSIBLE = `    // What nothing can take back asks, even in yolo mode: a forced push, publishing, losing uncommitted work.
    "irreversible": "ask",`;

const ONLY_TEMP = `      "*": "ask",
      "/tmp": "allow",
      "/tmp/*": "allow",
      "/private/tmp": "allow",
      "/private/tmp/*": "allow",
      "/var/folders/*": "allow",
      "/private/var/folders/*": "allow"`;

const READ_TOOLS = `    "read": "allow",
    "grep": "allow",
    "find": "allow",
    "ls": "allow",`;

const WRITE_TOOLS = `    "write": "allow",
    "edit": "allow",
    "skill": "allow",`;

const SEEN = '"@read-only": "allow", "@file-changes": "allow", "@git-local": "allow"';

const strict = `// strict: the agent may read the project. Everything else asks.
{
${MASK}
  "permission": {
    "*": "ask",
${READ_TOOLS}
    "bash": { "*": "ask", "sudo *": "deny" },
${pathRules(SECRETS)}
    "external_directory": "ask"
  },
  // "pi-permissions test" checks these.
  "examples": [
    { "tool": "read", "path": "README.md", "expect": "allow" },
    { "tool": "edit", "path": "README.md", "expect": "ask" },
    { "tool": "read", "path": ".env", "expect": "deny" },
    { "command": "git status", "expect": "ask" },
    { "command": "sudo ls", "expect": "deny" }
  ]
}
`;

const balanced = `// balanced: the agent may read, edit and commit in the project. Builds, tests and other programs ask.
{
${MASK}
${CHECKPOINTS}
${BASH_CWD}
  "permission": {
    "*": "ask",
${READ_TOOLS}
${WRITE_TOOLS}
    "bash": { "*": "ask", ${SEEN} },
${IRREVERSIBLE}
${pathRules(SECRETS)}
${GIT_INTERNALS}
    // Outside the project only the temp directory is free. macOS keeps it under /var/folders.
    "external_directory": {
${ONLY_TEMP}
    },
    // The loaded skills, the repository's other worktrees and the caches of dependencies may be read.
    "external_directory_read": {
      "@skills": "allow",
      "@worktrees": "allow",
${CACHES.map((cache) => `      ${rule(cache, "allow")}, ${rule(`${cache}/*`, "allow")}`).join(",\n")}
    }
  },
  // "pi-permissions test" checks these.
  "examples": [
    { "tool": "edit", "path": "src/main.ts", "expect": "allow" },
    { "tool": "write", "path": "/tmp/notes.txt", "expect": "allow" },
    { "tool": "read", "path": ".env.example", "expect": "allow" },
    { "tool": "read", "path": ".env.local", "expect": "deny" },
    { "tool": "read", "path": "/etc/hosts", "expect": "ask" },
    { "tool": "write", "path": ".git/hooks/pre-commit", "expect": "ask" },
    { "command": "git log --oneline | head", "expect": "allow" },
    { "command": "cat ~/.ssh/id_ed25519", "expect": "deny" },
    { "command": "mkdir -p docs && touch docs/notes.md", "expect": "allow" },
    { "command": "node --env-file=.env app.js", "expect": "ask" },
    { "command": "git push", "expect": "ask" },
    { "command": "git stash list", "expect": "allow" },
    { "command": "git stash drop", "expect": "ask" }
  ]
}
`;

const auto = `// auto: as balanced, and any program runs unasked in a sandbox. Whatever is not secret may be read.
{
${MASK}
${CHECKPOINTS}
${BASH_CWD}
  // Where no sandbox works, programs ask. With "required", they are refused.
  "sandbox": "auto",
  "permission": {
    "*": "ask",
${READ_TOOLS}
${WRITE_TOOLS}
    "bash": { "*": "ask", "@contained": "allow", ${SEEN} },
    // The sandbox checks a path that is only known at run time.
    "unresolved": { "@contained": "allow" },
    // A command that needs your credentials or a daemon runs outside the sandbox. It asks, unless it only reads.
    "unsandboxed": { "*": "ask", "@read-only": "allow" },
${IRREVERSIBLE}
${pathRules(`${SECRETS},
      // Reading is open, so more keys, tokens and histories are named.
${MORE_SECRETS.map((name) => `      ${rule(name, "deny")}`).join(",\n")}`)}
${GIT_INTERNALS}
    // Outside the project, only the temp directory may be written. macOS keeps it under /var/folders.
    "external_directory_read": "allow",
    "external_directory_write": {
${ONLY_TEMP}
    }
  },
  // "pi-permissions test" checks these. They hold with and without a sandbox.
  "examples": [
    { "tool": "edit", "path": "src/main.ts", "expect": "allow" },
    { "tool": "read", "path": "/etc/hosts", "expect": "allow" },
    { "tool": "write", "path": "/etc/hosts", "expect": "ask" },
    { "tool": "read", "path": "~/.bash_history", "expect": "deny" },
    { "command": "git log --oneline | head", "expect": "allow" },
    { "command": "cat .env", "expect": "deny" },
    { "command": "node --env-file=.env app.js", "expect": "ask" },
    { "command": "npm publish", "expect": "ask" },
    { "command": "git push", "expect": "ask" }
  ]
}
`;

const open = `// open: everything runs, except what touches secrets or is hard to take back.
{
${MASK}
${CHECKPOINTS}
${BASH_CWD}
  "permission": {
    "*": "allow",
    // sudo asks unless a rule names it.
    "bash": {
      "*": "allow",
      "git push *": "ask",
      "git reset --hard *": "ask",
      "git clean *": "ask",
      "npm publish *": "ask"
    },
${IRREVERSIBLE}
${pathRules(SECRETS)}
${GIT_INTERNALS}
    // Anything may be read. Outside the project, only the temp directory may be written.
    "external_directory_write": {
${ONLY_TEMP}
    }
  },
  // "pi-permissions test" checks these.
  "examples": [
    { "command": "npm install && npm test", "expect": "allow" },
    { "tool": "read", "path": "/etc/hosts", "expect": "allow" },
    { "tool": "write", "path": "/etc/hosts", "expect": "ask" },
    { "command": "git push --force", "expect": "ask" },
    { "command": "terraform plan -destroy", "expect": "allow" },
    { "command": "terraform destroy", "expect": "ask" },
    { "command": "cargo publish --dry-run", "expect": "allow" },
    { "command": "cargo publish", "expect": "ask" },
    { "command": "npx prisma migrate reset", "expect": "ask" },
    { "command": "sudo ls", "expect": "ask" },
    { "command": "cat .env", "expect": "deny" }
  ]
}
`;

/** The text of whole config files, as JSON with comments. `presetConfig` parses one. */
export const PRESETS: Readonly<Record<PresetName, string>> = { strict, balanced, auto, open };

export function presetConfig(name: PresetName): Config {
  checkOneOf("A preset", name, Object.keys(PRESETS));
  // Every comment in a preset has a line to itself.
  return JSON.parse(PRESETS[name].replace(/^ *\/\/.*$/gm, ""));
}
