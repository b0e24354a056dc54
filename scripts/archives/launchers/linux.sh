#!/bin/sh
echo "Starting skyjudge. The first time can take a minute."
exec "$(dirname "$(readlink -f "$0")")/python/bin/python3.13" -I -X utf8 -m api.cli serve --open "$@"
