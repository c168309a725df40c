@echo off
rem Installs the three programs of LLVM 19 that accrun compiles with, from LLVM's own release, for this user alone.
setlocal
set "release=clang+llvm-19.1.7-x86_64-pc-windows-msvc"
set "sha256=b4557b4f012161f56a2f5d9e877ab9635cafd7a08f7affe14829bd60c9d357f0"
set "folder=%LOCALAPPDATA%\accrun-llvm"
set "system=%SystemRoot%\System32"

if not exist "%folder%" mkdir "%folder%"
cd /d "%folder%" || goto failed
"%system%\curl.exe" --fail --location --output llvm.tar.xz "https://github.com/llvm/llvm-project/releases/download/llvmorg-19.1.7/%release%.tar.xz" || goto failed
"%system%\certutil.exe" -hashfile llvm.tar.xz SHA256 | "%system%\find.exe" /i "%sha256%" >nul || goto damaged
"%system%\tar.exe" -x -f llvm.tar.xz --strip-components 1 "%release%/bin/clang.exe" "%release%/bin/opt.exe" "%release%/bin/llvm-link.exe" "%release%/lib/clang/19/include" || goto packed
del llvm.tar.xz
echo LLVM 19 is installed in "%folder%", where accrun finds it.
exit /b 0

:failed
echo accrun: error: LLVM could not be downloaded into "%folder%" 1>&2
exit /b 1

:damaged
del llvm.tar.xz
echo accrun: error: the download is not the file that LLVM released; try again 1>&2
exit /b 1

:packed
echo accrun: error: this Windows cannot unpack "%folder%\llvm.tar.xz"; unpack it with 7-Zip, and set ACCRUN_CLANG to its bin\clang.exe 1>&2
exit /b 1
