; Installs for the current user only, so it needs no administrator. build.py makes what it packs.

; The app is 64-bit. Where NSIS can make a 64-bit installer too, that runs on a Wine without 32-bit support.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
Unicode true
!cd "../.."
!include "build\windows\product.nsh"
!include "LogicLib.nsh"
!include "MUI2.nsh"

!define APP "$INSTDIR\linreg-gui.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Linreg"

Name "Linreg"
OutFile "dist\${DOWNLOAD}-setup.exe"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\Linreg"
InstallDirRegKey HKCU "${UNINSTALL}" "InstallLocation"
BrandingText "Linreg ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "Linreg"
VIAddVersionKey "FileDescription" "Linreg setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" ""

!define MUI_ICON "build\windows\icon.ico"
!define MUI_UNICON "build\windows\icon.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Linreg ${VERSION} for you alone. It needs no administrator rights and no network.$\r$\n$\r$\nLinreg will be in the Start menu, will open .linreg files, and will be offered under Open with for CSV and Excel files."
!define MUI_FINISHPAGE_RUN "${APP}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONINFORMATION "Linreg is open. Save your work and close it, then press Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there: the user may have saved work in the same folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${APP}"
  !insertmacro WaitUntilClosed "$INSTDIR\linreg.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\linreg_gui\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "${APP}"
  Delete "$INSTDIR\linreg.exe"
  Delete "$INSTDIR\read-me.txt"
  Delete "$INSTDIR\third-party-notices.txt"
!macroend

!macro FileType id description
  WriteRegStr HKCU "${CLASSES}\${id}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${id}\DefaultIcon" "" "${APP},0"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open\command" "" '"${APP}" "%1"'
!macroend

!macro ForEachSpreadsheet action
  !insertmacro ${action} ".csv"
  !insertmacro ${action} ".tsv"
  !insertmacro ${action} ".xlsx"
  !insertmacro ${action} ".xls"
  !insertmacro ${action} ".ods"
!macroend

; This adds to Open with, and leaves what a double click does alone.
!macro Offer suffix
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Linreg.Spreadsheet" ""
!macroend

!macro Withdraw suffix
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Linreg.Spreadsheet"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section "Linreg" Program
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "dist\windows\Linreg\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ; The shortcut starts here, so that nobody is led to save work among the program's files.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Linreg.lnk" "${APP}"

  !insertmacro FileType "Linreg.Project" "Linreg project"
  !insertmacro FileType "Linreg.Spreadsheet" "Spreadsheet"
  WriteRegStr HKCU "${CLASSES}\.linreg" "" "Linreg.Project"
  !insertmacro ForEachSpreadsheet Offer
  !insertmacro TellExplorer

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Linreg"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${APP}"
  WriteRegStr HKCU "${UNINSTALL}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
  SectionGetSize ${Program} $0
  WriteRegDWORD HKCU "${UNINSTALL}" "EstimatedSize" $0
SectionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Linreg.lnk"
  DeleteRegKey HKCU "${CLASSES}\.linreg"
  DeleteRegKey HKCU "${CLASSES}\Linreg.Project"
  DeleteRegKey HKCU "${CLASSES}\Linreg.Spreadsheet"
  !insertmacro ForEachSpreadsheet Withdraw
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TellExplorer
SectionEnd
