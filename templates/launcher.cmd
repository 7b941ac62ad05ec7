@echo off
rem The timeaware launcher, version 1. `timeaware setup` writes it again whenever it differs.
if not exist "@PYTHON@" exit /b 0
"@PYTHON@" -I -S -c "@START@" "%~dp0." @COPY@ %*
