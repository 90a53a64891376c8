import { examples } from "../../../test/programs/notation.ts";

examples([
  ["go test -run /x -coverprofile=c.out ./... example.com/a/b", "overwrite c.out, read ."],
  ["go build -o /srv/x ../cmd/...", "overwrite /srv/x, read ../cmd"],
  ["go run ./cmd -o /srv/x", "unknown /srv/x, read ./cmd"],
  ["go test -exec 'rm x'", "wrapper, script [rm x]"],
  ["go env GOPATH", "read-only"],
  ["go env -w A=b", ""],
  ["gofmt -l src", "read-only, read src"],
  ["gofmt -s -w src", "edit src"],
  ["cargo +nightly test --manifest-path ../Cargo.toml a::b", "read ../Cargo.toml"],
  ["make -C ../lib -j 4 OUT=/srv", "write ../lib, unknown /srv in ../lib"],
  ["jar -tf /srv/a.jar", "read /srv/a.jar"],
  ["jar cf /srv/a.jar src", "unknown /srv/a.jar, unknown src"],
  ["javap -cp /srv/a.jar Main", "read /srv/a.jar, read Main"],
  ["pytest -k /api src", "unknown src"],
]);
