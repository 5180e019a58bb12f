// Runs before the app. It holds each WebSocket frame for `wire.delay` ms in each direction.

globalThis.wire = { delay: 0, held: 0, awaiting: false };

globalThis.WebSocket = class extends WebSocket {
  #lanes = { up: Promise.resolve(), down: Promise.resolve() };

  constructor(...address) {
    super(...address);
    this.addEventListener("message", (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      this.#hold("down", () => {
        wire.awaiting = false;
        this.dispatchEvent(new MessageEvent("message", { data: event.data }));
      });
    });
  }

  send(frame) {
    const copy = frame.slice();
    this.#hold("up", () => {
      wire.awaiting = true;
      super.send(copy);
    });
  }

  #hold(lane, pass) {
    const due = wire.delay && new Promise((done) => setTimeout(done, wire.delay));
    wire.held++;
    this.#lanes[lane] = Promise.all([this.#lanes[lane], due]).then(() => (wire.held--, pass()));
  }
};
