// Ties the clock, the field, the panel and the charts together.
import { chartsOf } from "./charts.js";
import { Field } from "./field.js";
import { NodePanel, PacketPanel } from "./inspector.js";
import { legendOf, readPalette } from "./marks.js";
import { overview } from "./overview.js";
import { Player } from "./player.js";
import { State } from "./state.js";
import { byId } from "./text.js";

/** While playing, text changes no faster than it can be read. */
const TEXT_INTERVAL_MS = 200;

export class Viewer {
  /** @param {import("./run.js").Run} run */
  constructor(run) {
    this.run = run;
    this.state = new State(run);
    this.player = new Player(run.about, () => this.refresh());
    this.field = new Field(byId("field", HTMLCanvasElement), this.state);
    this.charts = chartsOf(run.about, (time) => this.seek(time));
    this.panel = byId("panel", HTMLElement);
    this.nodeFinder = byId("find-node", HTMLInputElement);
    this.packetFinder = byId("find-packet", HTMLInputElement);
    /** @type {NodePanel | PacketPanel | null} */
    this.chosen = null;
    this.textDue = 0;
    this.frameDue = false;
  }

  /** @param {number} time */
  seek(time) {
    this.player.seek(time);
  }

  /** @param {number} id of a node, or anything else for the overview */
  chooseNode(id) {
    this.choose(this.run.nodes[id] ? new NodePanel(this.state, id, this) : null);
  }

  /** @param {number} packet */
  choosePacket(packet) {
    this.choose(packet > 0 ? new PacketPanel(this.run, packet, this) : null);
  }

  /** @param {NodePanel | PacketPanel | null} chosen */
  choose(chosen) {
    this.chosen = chosen;
    this.nodeFinder.value = chosen instanceof NodePanel ? String(chosen.id) : "";
    this.packetFinder.value = chosen instanceof PacketPanel ? String(chosen.packet) : "";
    this.panel.scrollTop = 0;
    this.refresh();
  }

  recolour() {
    this.field.colours = readPalette();
    byId("legend", HTMLElement).replaceChildren(...legendOf(this.run, this.field.colours));
    this.redraw();
  }

  /** Shows a change that the user made: the text at once, and the field at the next frame. */
  refresh() {
    this.advance();
    this.write();
    this.redraw();
  }

  advance() {
    this.player.tick();
    this.state.seek(this.player.time);
  }

  write() {
    const focused = this.panel.contains(document.activeElement);
    this.panel.replaceChildren(...(this.chosen?.render() ?? overview(this.run, this.state.time, this)));
    if (focused) this.panel.focus({ preventScroll: true });
    for (const chart of this.charts) if (chart.timed) chart.point(this.state.time / 1e9);
    this.textDue = performance.now() + TEXT_INTERVAL_MS;
  }

  redraw() {
    if (!this.frameDue) requestAnimationFrame(() => this.frame());
    this.frameDue = true;
  }

  frame() {
    this.frameDue = false;
    if (this.player.playing) {
      this.advance();
      // Buttons must not vanish from under a pointer that is about to press one.
      const inUse = this.panel.matches(":hover") || this.panel.querySelector(":focus");
      if (!this.player.playing || (performance.now() >= this.textDue && !inUse)) this.write();
      this.redraw();
    }
    this.field.draw(this.player.speed, this.chosen?.spotlight ?? { nodes: [], path: [], lostAt: -1 });
  }
}
