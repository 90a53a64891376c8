import { examples } from "../../../test/programs/notation.ts";

examples([
  ["jq -r '.env.import | select(. == \"env\")' a.txt", "read-only, read a.txt"],
  ["jq --arg env x '{env: $env}' a.txt", "read-only, read a.txt"],
  ["jq -n env.HOME", "read-only"],
  ["jq -n env", ""],
  ["jq -n '$ENV.API_TOKEN'", ""],
  ["jq -n '\"\\(env)\"'", ""],
  ["jq -n 'import \"a\" as $a; $a'", "read <any>"],
  ["yq .spec.loadBalancerIP a.txt", "read-only, read a.txt"],
  ["yq -o json eval .a a.txt", "read-only, read a.txt"],
  ["yq -P e 'load(\".env\")'", "mention .env, read <any>"],
  ['yq -n \'true andload(".e" + "nv")\'', "read <any>"],
  ["yq -n 'eval(.a)'", "read <any>"],
  ["yq x.yq a.txt", "read a.txt"],
]);
