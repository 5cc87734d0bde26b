#!/usr/bin/env bash
# Installs the last commit as users do, outside the checkout, and runs the demo and the library from each install.
# With --no-compiler, the PATH holds only what npm and git need, so that the audio device's addon cannot be built.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TURNSCOPE_HOME=$work/home npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

git clone --quiet "$repository" "$work/clone"
ln -s "$repository/node_modules" "$work/clone/node_modules"
tarball=$work/$(cd "$work/clone" && npm pack --silent --pack-destination "$work")

bare=$PATH
if [[ ${1-} == --no-compiler ]]; then
  bare=$work/bin
  mkdir "$bare"
  for program in node npm git sh env basename sed uname; do ln -s "$(command -v $program)" "$bare"; done
fi

try() {
  PATH=$bare "$1" demo | grep 'A caller waits'
  [[ $bare == "$PATH" ]] || { PATH=$bare "$1" devices 2>&1 || true; } | grep -i 'compiler'
}

echo 'From a tarball, into a project'
mkdir "$work/project"
cd "$work/project"
echo '{ "type": "module" }' >package.json
PATH=$bare npm install "$tarball"
try node_modules/.bin/turnscope
cat >use.ts <<'END'
import { analyze, type Report } from 'turnscope';
const reports: Report[] = (await analyze({ paths: ['../home/runs'] })).reports;
const waitMs: number | null = reports[0].results.playout.p50_ms;
if (waitMs === null) throw new Error('The library found no figure.');
// @ts-expect-error The types are real ones.
reports[0].results.playout.p51_ms;
END
"$repository/node_modules/.bin/tsc" --strict --module nodenext --target es2026 use.ts
node use.js

echo 'From a git URL, for every project'
cd "$work"
PATH=$bare npm install --global --install-links --prefix "$work/global" "git+file://$work/clone"
try global/bin/turnscope
