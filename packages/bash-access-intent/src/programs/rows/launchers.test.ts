import { examples } from "../../../test/programs/notation.ts";

examples([
  ["watch -n 1 ls -l", "wrapper, script [ls -l]"],
  ["flock -n lock rm x", "wrapper, write lock, run [rm x]"],
  ["flock lock -c 'rm x'", "wrapper, write lock, script [rm x]"],
  ["hyperfine -w 1 'rm x'", "wrapper, script [rm x]"],
  ["valgrind --leak-check=full rm x", "wrapper, run [rm x]"],
  ["unshare -r rm x", "wrapper, run [rm x]"],
  ["chroot /srv rm x", "wrapper, unknown /srv, run [rm x]"],
  ["arch", "read-only"],
  ["arch -arm64 rm x", "wrapper, read-only, run [rm x]"],
  ["cross-env A=1 rm x", "wrapper, run [A=1 rm x]"],
  ["at now <<< rm x", "wrapper, script [rm x]"],
  ["nix-shell --run 'rm x'", "wrapper, script [rm x]"],
]);
