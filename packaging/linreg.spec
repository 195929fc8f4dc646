# One folder with two programs, the window and the command. Run it through build.py.

import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

from contents import UNUSED_MODULES, is_from_system, is_wanted
from icons import draw_icon
from notices import write_notices
from product import HERE, NAME, NOTICES, ROOT, SYSTEM, VERSION
from PyInstaller.utils.hooks import collect_data_files, collect_submodules


def windows_version(description, file_name):
    if SYSTEM != "windows":
        return None
    from PyInstaller.utils.win32 import versioninfo as v

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    texts = {"ProductName": NAME, "FileDescription": description, "OriginalFilename": f"{file_name}.exe"}
    texts |= {"ProductVersion": VERSION, "FileVersion": VERSION}
    table = v.StringTable("040904B0", [v.StringStruct(*pair) for pair in texts.items()])
    language = v.VarFileInfo([v.VarStruct("Translation", [0x0409, 1200])])
    return v.VSVersionInfo(v.FixedFileInfo(numbers, numbers), [v.StringFileInfo([table]), language])


# Much is imported on first use, so every module is taken.
own_modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "linreg_gui").rglob("*.py")
    if path.stem != "__main__"
]
found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    # chardet's modules are compiled, which hides what they import.
    hiddenimports=[*own_modules, *collect_submodules("chardet")],
    datas=[(str(ROOT / "resources"), "linreg_gui/resources"), *collect_data_files("chardet")],
    excludes=UNUSED_MODULES,
    # python-docx finds its templates by a path through these packages' folders.
    module_collection_mode={"docx.parts": "pyz+py"},
)
binaries = [entry for entry in found.binaries if is_wanted(*entry)]
datas = [entry for entry in found.datas if is_wanted(*entry)]
write_notices([Path(source) for _, source, kind in binaries if kind == "BINARY" and is_from_system(source)])
datas.append((f"linreg_gui/resources/{NOTICES.name}", str(NOTICES), "DATA"))

icon = None if SYSTEM == "linux" else str(draw_icon())
modules = PYZ(found.pure)
window = EXE(
    modules,
    found.scripts,
    name="linreg-gui",
    console=False,
    icon=icon,
    version=windows_version(NAME, "linreg-gui"),
    exclude_binaries=True,
)
command = EXE(
    modules,
    found.scripts,
    [("X console", None, "OPTION")],
    name="linreg",
    # Only the program to double-click has the icon.
    icon="NONE" if SYSTEM == "windows" else None,
    version=windows_version(f"{NAME} command line", "linreg"),
    exclude_binaries=True,
)
folder = COLLECT(window, command, binaries, datas, name=NAME)

if SYSTEM == "macos":
    project = "org.linreg.project"
    spreadsheets = [
        "public.comma-separated-values-text",
        "public.tab-separated-values-text",
        "org.openxmlformats.spreadsheetml.sheet",
        "com.microsoft.excel.xls",
        "org.oasis-open.opendocument.spreadsheet",
    ]
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="org.linreg.app",
        info_plist={
            "CFBundleExecutable": "linreg-gui",
            "CFBundleVersion": VERSION,
            # PyInstaller would hide the app from the Dock, because one of its programs is for the console.
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": name,
                    "CFBundleTypeRole": role,
                    "LSHandlerRank": rank,
                    "LSItemContentTypes": types,
                }
                for name, role, rank, types in (
                    (f"{NAME} project", "Editor", "Owner", [project]),
                    ("Spreadsheet", "Viewer", "Alternate", spreadsheets),
                )
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeDescription": f"{NAME} project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["linreg"]},
                }
            ],
        },
    )
