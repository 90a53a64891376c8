import { homedir, userInfo } from "node:os";

export function homeDirectory(): string {
  return homedir() || userInfo().homedir;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=$|[/\\])/;

/** Replaces a leading `~`, `$HOME` or `${HOME}`. `~user` and `$HOMES` are left unchanged. */
export function expandHome(text: string, home: string): string {
  const rest = text.replace(HOME, "");
  if (rest === text) return text;
  return /[/\\]$/.test(home) ? home + rest.slice(1) : home + rest;
}
