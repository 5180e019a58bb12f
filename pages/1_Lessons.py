from explorer.ui.frame import open_page

open_page("Lessons")
