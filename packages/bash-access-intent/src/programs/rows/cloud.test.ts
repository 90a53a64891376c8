import { examples } from "../../../test/programs/notation.ts";

examples([
  ["aws s3 cp .env s3://b/x", "read .env"],
  ["aws s3 rb s3://b", "drops-data"],
  ["aws dynamodb delete-table", "drops-data"],
  ["terraform apply -destroy", "drops-data"],
  ["aws logs tail /aws/lambda/x", ""],
  ["aws --region r ssm get-parameter --name /a/b", ""],
  ["aws ssm get-parameters-by-path --path /", ""],
  ["aws ssm put-parameter --value file://.env", "read .env"],
  ["aws kms encrypt --plaintext=fileb://~/.ssh/id", "read ~/.ssh/id"],
  ["aws s3 sync --delete s3://b out", "delete out tree, drops-data"],
  ["aws s3 sync src s3://b", "read src tree"],
  ["aws lambda invoke /srv/out", "unknown /srv/out"],
  ["aws sts get-caller-identity", "read-only"],
  ["aws sts get-caller-identity --endpoint-url x", ""],
  ["aws configure get aws_secret_access_key", ""],
  ["gcloud auth print-access-token", ""],
  ["az vm show --ids /subscriptions/a", ""],
  ["terraform output", ""],
]);
