import { examples } from "../../../test/programs/notation.ts";

examples([
  ['python3 -c \'print("/etc/missing", "src")\'', ""],
  ["python3 -c 'open(\".env\")'", "mention .env"],
  ["python3 -c'open(\"~/.ssh/id\")'", "mention ~/.ssh/id"],
  ["python3 - a.txt <<< # it's here: open('.env')", "unknown a.txt, mention .env"],
  ["python3 run.py <<< '.env'", "read run.py"],
  ["python3 -m json.tool a.txt", "unknown a.txt"],
  ["python3 -m pytest -c /etc/x", "unknown /etc/x"],
  ["python3 -m pip install -r a.txt", "read a.txt"],
  ["php -l a.txt", "read-only, read a.txt"],
  ["php -l -dextension=a", ""],
  ["node -e '// read(`.env`)'", "mention .env"],
  ["node -pe 1", ""],
  ["node --env-file=.env run.js -e x", "read .env, read run.js"],
  ["perl -pi -e s/a/b/ a.txt", "edit a.txt"],
  ["perl -0777 -ne '/x/ && print' a.txt", "read a.txt"],
  ["ruby -e 'File.read(\".env\")'", "mention .env"],
  ["deno eval 'read(\".env\")'", "mention .env"],
]);
