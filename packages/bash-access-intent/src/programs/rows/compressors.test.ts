import { examples } from "../../../test/programs/notation.ts";

examples([
  ["xz -t a.txt", "read-only, read a.txt"],
  ["xz -d -t a.txt", "read-only, read a.txt"],
  ["xz -t -d a.txt", "move a.txt, write a"],
  ["bzip2 --decompress -t a.txt", "move a.txt, write a"],
  ["zstd -T a.txt", "read a.txt, write a.txt.zst"],
  ["zstd -T0 -19c a.txt", "read-only, read a.txt"],
  ["zstd -T0o b.txt a.txt", "overwrite b.txt, read a.txt"],
  ["zstdcat -f a.txt -o b.txt", "overwrite b.txt, read a.txt"],
  ["zcat -rf src", "read-only, read src tree"],
  ["gzip -rk src", "read src tree, write src tree"],
]);
