#!/bin/sh
# A .command file runs in Terminal, which can be given the camera.
here="$(cd "$(dirname "$0")" && pwd)"
echo "Starting skyjudge. The first time can take a minute. Leave this window open."
# Once this file has been allowed to open, macOS would still ask about each library in this folder.
if xattr -p com.apple.quarantine "$here/python/bin/python3.13" >/dev/null 2>&1; then
    xattr -dr com.apple.quarantine "$here"
fi
exec "$here/python/bin/python3.13" -I -X utf8 -m api.cli serve --open "$@"
