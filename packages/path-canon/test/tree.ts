import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Makes a real directory for this test. An entry is `file`, `directory/` or `link -> target`. */
export function tree(...entries: string[]): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "path-canon-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const entry of entries) {
    const [name = "", target] = entry.split(" -> ");
    const path = join(root, name);
    mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
    if (target !== undefined) symlinkSync(target.replace("<root>", root), path);
    else if (!name.endsWith("/")) writeFileSync(path, name);
  }
  return root;
}
