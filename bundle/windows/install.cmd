@echo off
rem Makes Finetti, where it lies, open this user's .finetti files. --remove undoes that.
setlocal
set "classes=HKCU\Software\Classes"
if "%~1"=="--remove" goto remove
reg add "%classes%\.finetti" /ve /d "Finetti.Scenes" /f || exit /b 1
reg add "%classes%\Finetti.Scenes" /ve /d "Finetti scenes" /f || exit /b 1
reg add "%classes%\Finetti.Scenes\DefaultIcon" /ve /d "%~dp0finetti.exe,0" /f || exit /b 1
reg add "%classes%\Finetti.Scenes\shell\open\command" /ve /d "\"%~dp0finetti.exe\" \"%%1\"" /f
exit /b

:remove
reg delete "%classes%\.finetti" /f
reg delete "%classes%\Finetti.Scenes" /f
