@echo off
setlocal
set "lib=%~dp0..\lib"
if not defined ACCRUN_CACHE set "ACCRUN_CACHE=%LOCALAPPDATA%\accrun"
"%lib%\..\runtime\bin\java.exe" "@%lib%\options" "-Daccrun.libc=%lib%\linux-libc.dll" "-Dpolyglot.engine.userResourceCache=%ACCRUN_CACHE%\engine" %ACCRUN_JAVA_OPTIONS% -cp "%lib%\*" org.accrun.launcher.Main %*
exit /b %ERRORLEVEL%
