@echo off
rem The relay for agents that run hooks without bash on Windows. Tractatus rewrites this file each time it starts.
rem Arguments: the agent, the event, and "gate" if the call must not go ahead unjudged.
setlocal
rem The paths below are in UTF-8. Without its own input, chcp would swallow the payload.
chcp 65001 <nul >nul
set "TRACTATUS_HOME=@DATA@"
set "program=@PROGRAM@"
set "program=%program:/=\%"
if not exist "%program%" goto missing
"%program%" hook %1 %2 && exit /b 0
if not "%3"=="gate" exit /b 1
>&2 echo @WAY_OUT@
exit /b 2

:missing
if "%2"=="SessionStart" echo @NOT_INSTALLED@
exit /b 0
