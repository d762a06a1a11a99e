@echo off
rem Floe JDBC's command line on Windows; see bin\floe.cmd --help. It builds nothing.
setlocal DisableDelayedExpansion
set "root=%~dp0.."
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"

set "driver=%root%\floe-jdbc-all.jar"
set "jars=%root%\lib\cli\*"
if exist "%root%\pom.xml" set "driver=%root%\floe-jdbc-driver\target\floe-jdbc-all.jar"
if exist "%root%\pom.xml" set "jars=%root%\floe-cli\target\floe-cli.jar;%root%\floe-cli\target\lib\*"
if not exist "%driver%" goto no_driver
if "%~1"=="demo" goto no_sandbox
if "%~1"=="sandbox" goto no_sandbox

rem Java 17 is the first to take this option.
"%java%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1
if not "%errorlevel%"=="0" goto no_java

rem Only the loops over rows reach the optimizing compiler, which else takes a core for seconds.
set "compiler=-XX:Tier4InvocationThreshold=200000 -XX:Tier4MinInvocationThreshold=20000 -XX:Tier4CompileThreshold=400000 -XX:Tier4BackEdgeThreshold=1000000"
rem The JVM would write its own warnings to standard output, where they would break JSON lines.
"%java%" -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr -Dfile.encoding=UTF-8 %compiler% -XX:+IgnoreUnrecognizedVMOptions --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow %FLOE_JAVA_OPTIONS% -cp "%driver%;%jars%" io.floe.cli.FloeCommand %*
exit /b %errorlevel%

:no_driver
echo floe: there is no "%driver%". Unpack the whole archive, or in a checkout run: mvn -DskipTests package 1>&2
exit /b 1

:no_sandbox
echo floe: the demo and the sandbox need an embedded ClickHouse, which has no build for Windows. Run them under WSL. 1>&2
exit /b 1

:no_java
echo floe: "%java%" is missing, or older than Java 17. Install a 64-bit Java 17 or later, or set JAVA_HOME to one. 1>&2
exit /b 1
