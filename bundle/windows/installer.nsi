; Installs Finetti for one user. installer.py defines VERSION, OUTPUT, ARTWORK and FILES.

; NSIS for Windows makes only 32-bit installers, and a 64-bit Wine runs only 64-bit ones.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
    Target amd64-unicode
!else
    Target x86-unicode
!endif
SetCompressor /SOLID lzma
; It spans both copies of OpenBLAS.
SetCompressorDictSize 64

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh
; The macros AddFiles and RemoveFiles, which name every file, and SIZE_KB.
!include "${FILES}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Finetti"
!define CLASSES "Software\Classes"
!define FILE_TYPE "Finetti.Scenes"
!define SHORTCUT "$SMPROGRAMS\Finetti.lnk"
!define WINDOWS_10_1809 17763
!define REFUSED 2

Name "Finetti"
OutFile "${OUTPUT}"
BrandingText "Finetti ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\Finetti"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Finetti"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "Finetti Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ARTWORK}\finetti.ico"
!define MUI_UNICON "${ARTWORK}\finetti.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${ARTWORK}\side.bmp"
!define MUI_PAGE_HEADER_TEXT "Install Finetti ${VERSION}"
!define MUI_PAGE_HEADER_SUBTEXT "Bayesian learning and exchangeability, live."
!define MUI_DIRECTORYPAGE_TEXT_TOP "Finetti is installed for you alone, and needs no administrator.$\n$\n\
    It replaces any version that you installed before. Your scenes and settings stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Finetti is installed"
!define MUI_FINISHPAGE_TEXT "It is in the Start menu, and opens .finetti files."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenFinetti
!define MUI_FINISHPAGE_RUN_TEXT "&Open Finetti"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes Finetti. Your scenes and settings stay, even those in its folder."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse MESSAGE
    MessageBox MB_OK|MB_ICONSTOP "${MESSAGE}" /SD IDOK
    SetErrorLevel ${REFUSED}
    Quit
!macroend

; A running program's file cannot be opened for writing. Only its user may close it: it may hold unsaved work.
!macro AwaitClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "Finetti is running. Save your work and close it, then choose Retry." /SD IDCANCEL IDCANCEL`
            SetErrorLevel ${REFUSED}
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro AwaitBothClosed FOLDER
    !insertmacro AwaitClosed "${FOLDER}\finetti.exe"
    !insertmacro AwaitClosed "${FOLDER}\finetti-console.exe"
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} ${WINDOWS_10_1809}
        !insertmacro Refuse "Finetti needs 64-bit Windows 10 (version 1809) or later."
    ${EndIf}
    ; NSIS drops a folder given by /D= that it finds unusable, and would install elsewhere without a word.
    System::Call "kernel32::GetCommandLine() t .r0"
    ClearErrors
    ${WordFind} $0 " /D=" "E+1}" $1
    ${IfNot} ${Errors}
        StrCpy $INSTDIR $1
    ${EndIf}
FunctionEnd

Function RequireWritableFolder
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        !insertmacro Refuse "You cannot write to $INSTDIR. Run Setup again, and choose a folder of your own."
    ${EndIf}
    Delete $0
FunctionEnd

; Only the older version's own uninstaller knows its files.
Function RemoveOlderVersion
    Var /GLOBAL older
    ReadRegStr $older HKCU "${ENTRY}" InstallLocation
    ${If} $older != ""
    ${AndIf} ${FileExists} "$older\uninstall.exe"
        !insertmacro AwaitBothClosed $older
        DetailPrint "Removing the version in $older"
        ; With _?= it runs where it lies, so that it can be waited for, and cannot delete itself.
        ExecWait '"$older\uninstall.exe" /S _?=$older'
        Delete "$older\uninstall.exe"
        RMDir $older
    ${EndIf}
FunctionEnd

Function OpenFinetti
    ExecShell "" "${SHORTCUT}"
FunctionEnd

Section Install
    !insertmacro AwaitBothClosed $INSTDIR
    Call RequireWritableFolder
    Call RemoveOlderVersion

    ; These come first, so that an installation that is cut short can be removed.
    SetOutPath $INSTDIR
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${ENTRY}" DisplayName "Finetti"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" Publisher "The Finetti project"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\finetti.exe"
    WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${SIZE_KB}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

    !insertmacro AddFiles

    ; The program starts in this folder, and offers to save there.
    StrCpy $OUTDIR $DOCUMENTS
    CreateShortcut "${SHORTCUT}" "$INSTDIR\finetti.exe"
    WriteRegStr HKCU "${CLASSES}\.finetti" "" "${FILE_TYPE}"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Finetti scenes"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\finetti.exe,0"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\finetti.exe" "%1"'
    ${RefreshShellIcons}
SectionEnd

Section Uninstall
    !insertmacro AwaitBothClosed $INSTDIR
    !insertmacro RemoveFiles
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR

    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
    ReadRegStr $0 HKCU "${CLASSES}\.finetti" ""
    ${If} $0 == "${FILE_TYPE}"
        DeleteRegValue HKCU "${CLASSES}\.finetti" ""
        DeleteRegKey /ifempty HKCU "${CLASSES}\.finetti"
    ${EndIf}
    DeleteRegKey HKCU "${ENTRY}"
    ${RefreshShellIcons}
SectionEnd
