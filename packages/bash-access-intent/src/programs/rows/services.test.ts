import { examples } from "../../../test/programs/notation.ts";

examples([
  ["docker ps -a", "read-only"],
  ["docker compose -f c.yml logs db", "read-only, read c.yml"],
  ["docker run --rm -v /srv:/data -v data:/x -w /app image cat /etc/x", "unknown /srv"],
  ['docker run -v "$X":/data:ro image', "read <any>"],
  ["docker run --mount type=bind,src=/srv,dst=/x --env-file .env image", "read .env, unknown /srv"],
  ["docker exec -it db psql -c 'drop table t'", "drops-data"],
  ["docker cp app:/etc/x out/x", "overwrite out/x"],
  ["docker compose down", ""],
  ["docker compose down -v", "drops-data"],
  ["docker volume rm x", "drops-data"],
  ["docker system prune --volumes", "drops-data"],
  ["kubectl -n x get pods", "read-only"],
  ["kubectl delete ns x", "drops-data"],
  ["aws s3 cp .env s3://b/x", "unknown .env"],
  ["aws s3 rb s3://b", "drops-data"],
  ["aws dynamodb delete-table", "drops-data"],
  ["terraform apply -destroy", "drops-data"],
]);
