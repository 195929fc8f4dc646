"""Where both programs of a build start. An interpreter option, set in linreg.spec, tells them apart."""

import os
import sys

# The build's own libraries are on the path by now, and must not reach the programs that it opens files with.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")

if sys.argv[1:2] == ["--self-check"]:
    from self_check import main
elif "console" in sys._xoptions:
    from linreg_gui.cli import main
else:
    from linreg_gui.gui.launch import main

sys.exit(main())
