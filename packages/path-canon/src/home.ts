import { homedir, userInfo } from "node:os";

/** `HOME`, or the user's entry in the password database if that is unset or empty. Throws if neither has one. */
export function homeDirectory(): string {
  const why = "The home directory is unknown: HOME is not set, and the user has no home in passwd. Set HOME.";
  let home: string;
  try {
    home = homedir() || userInfo().homedir;
  } catch (cause) {
    throw new Error(why, { cause });
  }
  if (home === "") throw new Error(why);
  return home;
}

const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=$|[/\\])/;

/** Replaces a leading `~`, `$HOME` or `${HOME}`. `~user` and `$HOMES` are left unchanged. */
export function expandHome(text: string, home: string): string {
  const rest = text.replace(HOME, "");
  if (rest === text) return text;
  return /[/\\]$/.test(home) ? home + rest.slice(1) : home + rest;
}
