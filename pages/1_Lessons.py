"""A guided tour. Each lesson is one file in explorer/ui/lessons."""

from explorer.ui.shell.frame import open_page
from explorer.ui.views.tour import choose_lesson, teach

open_page("Lessons", "Predict what a model will do, watch it, then read why.", sidebar=False)
teach(choose_lesson())
