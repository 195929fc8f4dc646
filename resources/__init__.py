"""Files that ship with the app, installed as linreg_gui.resources."""
