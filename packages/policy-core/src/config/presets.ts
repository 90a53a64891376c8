import { checkOneOf } from "../arguments.ts";
import type { Config } from "./schema.ts";

export type PresetName = "strict" | "balanced" | "open";

const SECRETS = `    // Secrets are out of reach of every tool and command. The last match wins.
    "path": {
      "*.env": "deny",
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
      "/proc/*environ": "deny"
    },`;

const MASK = `  // Tool results do not show the values of inherited secret variables, or the credentials in git's remote URLs.
  "maskSecrets": true,`;

const CHECKPOINTS = `  // "/permission-system undo" takes back what a call did to the project's files.
  "checkpoints": true,`;

const GIT_INTERNALS = `    // Whoever writes these chooses what git runs.
    "path_write": {
      "*/.git": "ask",
      "*/.git/config": "ask",
      "*/.git/*/config": "ask",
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

const strict = `// strict: the agent may read the project. Everything else asks.
{
${MASK}
  "permission": {
    "*": "ask",
${READ_TOOLS}
    "bash": { "*": "ask", "sudo *": "deny" },
${SECRETS}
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

const balanced = `// balanced: the agent may read and edit the project, and run commands that change nothing.
{
${MASK}
${CHECKPOINTS}
  "permission": {
    "*": "ask",
${READ_TOOLS}
    "write": "allow",
    "edit": "allow",
    "skill": "allow",
    "bash": { "*": "ask", "@read-only": "allow" },
${IRREVERSIBLE}
${SECRETS}
${GIT_INTERNALS}
    // Outside the project only the temp directory is free. macOS keeps it under /var/folders.
    "external_directory": {
${ONLY_TEMP}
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
    { "command": "git push", "expect": "ask" },
    { "command": "git stash list", "expect": "allow" },
    { "command": "git stash drop", "expect": "ask" }
  ]
}
`;

const open = `// open: everything runs, except what touches secrets or is hard to take back.
{
${MASK}
${CHECKPOINTS}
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
${SECRETS}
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
export const PRESETS: Readonly<Record<PresetName, string>> = { strict, balanced, open };

export function presetConfig(name: PresetName): Config {
  checkOneOf("A preset", name, Object.keys(PRESETS));
  // Every comment in a preset has a line to itself.
  return JSON.parse(PRESETS[name].replace(/^ *\/\/.*$/gm, ""));
}
