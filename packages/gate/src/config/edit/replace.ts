import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { newToken } from "../token.ts";

/**
 * Replaces a file in one step, keeping its mode and owner. `beforeCommit` runs when only the rename is
 * left to fail.
 */
export function replaceFile(file: string, bytes: Uint8Array, beforeCommit: () => void): void {
  const old = statSync(file, { throwIfNoEntry: false });
  // A rename needs no right to the file itself, but a read-only file is meant to stay as it is.
  if (old) accessSync(file, constants.W_OK);
  const staged = `${file}.${newToken()}.tmp`;
  try {
    writeFileSync(staged, bytes, { flag: "wx", flush: true, mode: old ? 0o600 : 0o666 });
    if (old) {
      if (process.getuid?.() === 0) chownSync(staged, old.uid, old.gid);
      chmodSync(staged, old.mode & 0o7777);
    }
    beforeCommit();
    renameSync(staged, file);
  } finally {
    rmSync(staged, { force: true });
  }
}
