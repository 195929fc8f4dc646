from .gui.launch import main

raise SystemExit(main())
