@echo off
rem Has svmviz open this user's .svmviz and .svmlesson files. --remove undoes that.
setlocal
set "classes=HKCU\Software\Classes"
set "program=%~dp0svmviz.exe"
if "%~1"=="--remove" goto remove

reg add %classes%\svmviz.file /ve /d "svmviz scene or lesson" /f >nul || goto failed
reg add %classes%\svmviz.file\DefaultIcon /ve /d "%program%,0" /f >nul || goto failed
reg add %classes%\svmviz.file\shell\open\command /ve /d "\"%program:&=^&%\" --open \"%%1\"" /f >nul || goto failed
reg add %classes%\.svmviz /ve /d svmviz.file /f >nul || goto failed
reg add %classes%\.svmlesson /ve /d svmviz.file /f >nul || goto failed
echo A double-click now opens .svmviz and .svmlesson files in svmviz.
pause
exit /b 0

:remove
reg delete %classes%\svmviz.file /f >nul
reg delete %classes%\.svmviz /f >nul
reg delete %classes%\.svmlesson /f >nul
echo svmviz no longer opens its files by double-click.
exit /b 0

:failed
echo Windows did not allow the change. Open the files with File, Open in svmviz.
pause
exit /b 1
