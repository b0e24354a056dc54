@echo off
title skyjudge
if not exist "%~dp0python\python.exe" (
    echo skyjudge is still packed. Right-click the zip file, choose Extract All, and start it from the new folder.
    pause
    exit /b 1
)
echo Starting skyjudge. The first time can take a minute. Leave this window open.
"%~dp0python\python.exe" -I -X utf8 -m api.cli serve --open %*
if errorlevel 1 pause
