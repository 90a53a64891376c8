import { INERT, type Row, type Table, UNKNOWN } from "../row.ts";

const SYSTEMD = `--user --system --no-pager --no-legend --plain -l,--full -a,--all -q,--quiet --failed -t,--type= --state= -n,--lines=
  -o,--output= !-H,--host= !-M,--machine= !--root=guess !--now !-f,--force`;

const UNIT_QUERY: Row = { ...INERT, options: SYSTEMD };

/** Programs that manage the services of this machine. */
export const SERVICES: Table = {
  systemctl: {
    options: SYSTEMD,
    help: "--version -h --help",
    subcommands: {
      // `show` and `cat` are left out, because they print a service's environment.
      "status is-active is-enabled is-failed is-system-running": UNIT_QUERY,
      "list-units list-unit-files list-timers list-sockets list-dependencies": UNIT_QUERY,
      "*": { ...UNKNOWN, options: SYSTEMD },
    },
  },
};
