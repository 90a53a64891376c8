/** The registries that package managers are pointed at, and their commands that need the user's login. */

import { PROXY_VARIABLES, serversIn } from "../hosts.ts";
import { isAction, onlyFor, REGISTRY_LOGIN } from "../needs.ts";
import type { Row } from "../row.ts";

const INSTALLS = isAction("(?:pip |tool |global )?(?:install|i|add|download|wheel|dlx|x)");

/** Publishing is left out of each `needs`, because its hazard already says so. */
export const NPM_REGISTRY: Row = {
  hosts: serversIn("--registry= --proxy= --https-proxy=", INSTALLS),
  hostVariables: `${PROXY_VARIABLES} npm_config_registry NPM_CONFIG_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER`,
  needs: onlyFor(
    "(?:npm )?(?:login|logout|adduser|add-user|whoami|publish(?!.*--dry-run)|unpublish|deprecate|token|profile|team|org|star|unstar)" +
      "|(?:owner|dist-tag) (?:add|rm|remove)|access (?:set|grant|revoke|public|restricted)",
    REGISTRY_LOGIN,
  ),
};

const PYTHON_INDEXES = `-i,--index-url= --extra-index-url= --index= --default-index= --find-links= --proxy= --publish-url=
  --repository-url= --pypi-mirror=`;

export const PYTHON_REGISTRY: Row = {
  hosts: serversIn(PYTHON_INDEXES, INSTALLS),
  hostVariables: `${PROXY_VARIABLES} PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL UV_EXTRA_INDEX_URL UV_DEFAULT_INDEX`,
};

/** A runner passes the words after its tool's name to the tool, so `-i` is not its own. */
export const PYTHON_RUNNER: Row = {
  ...PYTHON_REGISTRY,
  hosts: (call) => (call.operands[0] === "run" ? [] : (PYTHON_REGISTRY.hosts?.(call) ?? [])),
};

export const CARGO_REGISTRY: Row = {
  hosts: serversIn("--git= --index="),
  hostVariables: PROXY_VARIABLES,
  needs: onlyFor("login|logout|owner|yank", REGISTRY_LOGIN),
};

export const GEM_REGISTRY: Row = {
  hosts: serversIn("-s,--source= --host= --http-proxy="),
  hostVariables: PROXY_VARIABLES,
  needs: onlyFor("signin|signout|owner|yank", REGISTRY_LOGIN),
};
