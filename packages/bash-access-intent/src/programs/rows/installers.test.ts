import { examples } from "../../../test/programs/notation.ts";

examples([
  ["pip list --format json", "read-only"],
  ["pip3 show -f requests", "read-only"],
  ["pip list -o -i https://example.com", ""],
  ["pip --log out.txt freeze", "write out.txt"],
  ["pip --python a.txt list", "unknown a.txt"],
  ["python3 -m pip list", ""],
  ["uv pip list", ""],
  ["brew list --versions", "read-only"],
  ["brew list x.rb", ""],
  ["apt list --installed", "read-only"],
  ["apt -o a=b list", ""],
  ["dpkg -S /usr/bin/x", "read-only"],
  ["dpkg -i a.txt", "unknown a.txt"],
  ["gem list", "read-only"],
]);
