import { ACTION } from "../losses.ts";
import { CONTAINER_DAEMON, SSH_KEYS } from "../needs.ts";
import { INERT, type Row, type Table, UNKNOWN } from "../row.ts";

const SYSTEMD = `--user --system --no-pager --no-legend --plain -l,--full -a,--all -q,--quiet --failed -t,--type= --state= -n,--lines=
  -o,--output= !-H,--host= !-M,--machine= !--root=guess !--now !-f,--force`;

const SERVICE_MANAGER = "the service manager";

const UNIT_QUERY: Row = { ...INERT, options: SYSTEMD };

/** Programs that manage the services of this machine. */
export const SERVICES: Table = {
  systemctl: {
    options: SYSTEMD,
    help: "--version -h --help",
    needs: SERVICE_MANAGER,
    subcommands: {
      // `show` and `cat` are left out, because they print a service's environment.
      "status is-active is-enabled is-failed is-system-running": UNIT_QUERY,
      "list-units list-unit-files list-timers list-sockets list-dependencies": UNIT_QUERY,
      "*": { ...UNKNOWN, options: SYSTEMD },
    },
  },
};

/** Programs of which nothing else is known than what they need. */
export const MACHINE_CLIENTS: Table = {
  "service launchctl loginctl timedatectl hostnamectl supervisorctl": { ...ACTION, needs: SERVICE_MANAGER },
  "gpg gpg2": { ...ACTION, needs: "the user's GPG keys" },
  "security secret-tool": { ...ACTION, needs: "the user's keychain" },
  "kind k3d skaffold tilt act": { ...ACTION, needs: CONTAINER_DAEMON },
  "ansible-playbook": { ...ACTION, needs: SSH_KEYS },
};
