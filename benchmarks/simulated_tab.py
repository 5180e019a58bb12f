"""A browser tab without the browser: it speaks Streamlit's protocol over a websocket."""

import asyncio
import json
import time
from urllib.parse import urlencode

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE_SECONDS = 60


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.page, self.query = "", {}
        self.hashes = {}  # the server's name for each page visited
        self.elements = []  # what the last run drew
        self.polling = None  # (seconds, fragment) while the page follows a job
        self.responses = []  # (page, seconds) of each click

    async def open(self, page, **query):
        if "view" in query and page != self.page:  # first the page, then a click on its tab
            await self.open(page, **{key: query[key] for key in query.keys() - {"view"}})
        self.page, self.query = page, query | {"via": len(self.responses)}  # stamped as a new link
        await self._respond(self._request())

    async def click(self, key):
        (button,) = [button for button in self.drawn("button") if button.id.endswith(f"-{key}")]
        request = self._request()
        request.rerun_script.widget_states.widgets.add(id=button.id, trigger_value=True)
        await self._respond(request)

    async def choose(self, kind, key, option):
        """Pick an option of a segmented control (`button_group`) or a `selectbox`."""
        (widget,) = [widget for widget in self.drawn(kind) if f"-linked-{key}-" in widget.id]
        request = self._request()
        state = request.rerun_script.widget_states.widgets.add(id=widget.id)
        if kind == "selectbox":
            state.string_value = option
        else:
            state.string_array_value.data.append(option)
        await self._respond(request)

    async def edit(self, text):
        """Replace the text in the Workbench's editor."""
        (editor,) = [c for c in self.drawn("bidi_component") if c.component_name == "editor"]
        edit = {"slot": json.loads(editor.json)["slot"], "text": text, "edited": time.time() * 1000}
        request = self._request()
        state = json.dumps({"edit": edit})
        request.rerun_script.widget_states.widgets.add(id=editor.id, json_value=state)
        await self._respond(request)

    async def wait(self, seconds):
        """Stay on the page, which polls as a browser would."""
        until = time.monotonic() + seconds
        while self.polling and time.monotonic() < until:
            interval, fragment = self.polling
            await asyncio.sleep(interval)
            request = self._request()
            request.rerun_script.fragment_id, request.rerun_script.is_auto_rerun = fragment, True
            await self._run(request)
        await asyncio.sleep(until - time.monotonic())

    def drawn(self, kind):
        return [getattr(each, kind) for each in self.elements if each.WhichOneof("type") == kind]

    def errors(self):
        alerts = [alert.body for alert in self.drawn("alert") if alert.format == Alert.ERROR]
        return alerts + [exception.message for exception in self.drawn("exception")]

    def stories(self):
        players = [c for c in self.drawn("bidi_component") if c.component_name == "carry_player"]
        return [story for player in players for story in json.loads(player.json)["stories"]]

    def _request(self):
        request = BackMsg()
        request.rerun_script.widget_states.SetInParent()
        request.rerun_script.page_name = self.page
        request.rerun_script.page_script_hash = self.hashes.get(self.page, "")
        request.rerun_script.query_string = urlencode(self.query)
        return request

    async def _respond(self, request):
        started = time.monotonic()
        await self._run(request)
        self.responses.append((self.page or "Home", time.monotonic() - started))

    async def _run(self, request):
        await self.socket.send(request.SerializeToString())
        only_polls = bool(request.rerun_script.fragment_id)
        async with asyncio.timeout(PATIENCE_SECONDS):
            async for data in self.socket:
                message = ForwardMsg.FromString(data)
                match message.WhichOneof("type"):
                    case "new_session":
                        self.elements = []
                        self.polling = self.polling if only_polls else None
                        only_polls = False  # a second run is of the whole page
                    case "delta" if message.delta.HasField("new_element"):
                        self.elements.append(message.delta.new_element)
                    case "navigation":
                        self.hashes[self.page] = message.navigation.page_script_hash
                    case "auto_rerun":
                        self.polling = message.auto_rerun.interval, message.auto_rerun.fragment_id
                    case "script_finished":
                        if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                            return
        raise ConnectionError("The server hung up.")
