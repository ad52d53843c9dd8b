"""What fills the screen between the tabs and the keys, one pane at a time."""
