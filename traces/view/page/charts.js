// A chart for each series of the summary. Those over time follow the clock, and a click on one moves it.
import { element, number, roundUp, words } from "./text.js";

const PLOT = { width: 330, height: 146, left: 42, right: 308, top: 8, bottom: 114 };
const UNITS = new Map(Object.entries({ s: "s", j: "J", m: "m", db: "dB", dbm: "dBm", kbps: "kbit/s" }));
const SECTION_ORDER = ["apps", "hops", "defenders", "training", "agents", "attackers", "energy", "network"];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 * @returns {SVGElement}
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/**
 * @param {string} name such as "apps.jobs.delay_s"
 * @returns {string} such as "jobs · delay (s)"
 */
function titleOf(name) {
  const unit = name.slice(name.lastIndexOf("_") + 1);
  const bare = name.replace(/\b(apps|defenders|attackers|agents)\./g, "");
  const title = UNITS.has(unit) ? `${bare.slice(0, -unit.length - 1)} (${UNITS.get(unit)})` : bare;
  return words(title).replaceAll(".", " · ");
}

class Axis {
  /**
   * @param {number[]} values
   * @param {number} start in pixels
   * @param {number} end
   */
  constructor(values, start, end) {
    let [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    // An axis that stops short of zero would make noise look like a trend.
    if (low > 0) low = 0;
    if (high < 0) high = 0;
    if (low === high) high = 1;
    this.step = roundUp((high - low) / 5);
    this.low = Math.floor(low / this.step) * this.step;
    this.high = Math.ceil(high / this.step - 1e-9) * this.step;
    this.start = start;
    this.end = end;
  }

  /** @returns {number[]} */
  ticks() {
    const first = Math.round(this.low / this.step);
    return Array.from({ length: Math.round(this.high / this.step) - first + 1 }, (_, i) => (first + i) * this.step);
  }

  /**
   * @param {number} value
   * @returns {number}
   */
  pixel(value) {
    return this.start + ((value - this.low) / (this.high - this.low)) * (this.end - this.start);
  }

  /**
   * @param {number} pixel
   * @returns {number}
   */
  value(pixel) {
    return this.low + ((pixel - this.start) / (this.end - this.start)) * (this.high - this.low);
  }
}

export class Chart {
  /**
   * @param {string} name
   * @param {import("./run.js").Series} series with at least one point
   * @param {(time: number) => void} seek
   */
  constructor(name, series, seek) {
    this.series = series;
    this.timed = series.x_label === "time (s)";
    const xs = series.x.filter((_, i) => series.y[i] !== null).filter((x) => x !== null);
    const ys = series.y.filter((y) => y !== null);
    this.across = new Axis(xs, PLOT.left, PLOT.right);
    this.up = new Axis(/(ratio|_share|charge_left)$/.test(name) ? [...ys, 1] : ys, PLOT.bottom, PLOT.top);
    this.reading = element("output");
    this.reading.ariaLive = "off";
    this.cursor = shape("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom, visibility: "hidden" });
    const label = `${name} over ${series.x_label}, from ${number(ys[0])} to ${number(ys[ys.length - 1])}`;
    const svg = shape("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": label });
    svg.append(...this.axes(), shape("path", { class: "curve", d: this.path() }), this.cursor);
    /** @type {(event: MouseEvent) => number} */
    const valueAt = (event) => this.across.value(((event.clientX - svg.getBoundingClientRect().left) * PLOT.width) / svg.clientWidth);
    if (this.timed) svg.addEventListener("click", (event) => seek(valueAt(event) * 1e9));
    else svg.addEventListener("pointermove", (event) => this.point(valueAt(event)));
    const title = element("span", "", titleOf(name));
    title.title = name;
    this.figure = element("figure", "", element("figcaption", "", title, this.reading), svg);
  }

  /** @returns {SVGElement[]} */
  axes() {
    const { across, up } = this;
    /** @type {(value: number) => string} */
    const tick = (value) => (Math.abs(value) >= 1e5 ? value.toExponential(1).replace(/\.0|\+/g, "") : number(value));
    return [
      ...up.ticks().flatMap((value) => [
        shape("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: up.pixel(value), y2: up.pixel(value) }),
        shape("text", { x: PLOT.left - 5, y: up.pixel(value) + 3.5, "text-anchor": "end" }, tick(value)),
      ]),
      ...across.ticks().map((value) => shape("text", { x: across.pixel(value), y: PLOT.bottom + 13, "text-anchor": "middle" }, tick(value))),
      shape("text", { x: (PLOT.left + PLOT.right) / 2, y: PLOT.height - 5, "text-anchor": "middle" }, this.series.x_label),
    ];
  }

  /** @returns {string} a line that breaks where a value is undefined */
  path() {
    const { x: xs, y: ys } = this.series;
    const steps = xs.map((x, i) => {
      const y = ys[i];
      if (x === null || y === null) return "";
      const place = `${this.across.pixel(x).toFixed(1)} ${this.up.pixel(y).toFixed(1)}`;
      return i > 0 && ys[i - 1] !== null && xs[i - 1] !== null ? `L${place}` : `M${place}h0`;
    });
    return steps.join("");
  }

  /** @param {number} x */
  point(x) {
    const gaps = this.series.x.map((value) => Math.abs((value ?? Infinity) - x));
    const pixel = String(Math.min(Math.max(this.across.pixel(x), PLOT.left), PLOT.right));
    this.cursor.setAttribute("x1", pixel);
    this.cursor.setAttribute("x2", pixel);
    this.cursor.setAttribute("visibility", "visible");
    this.reading.value = number(this.series.y[gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)))]);
  }
}

/**
 * @param {import("./run.js").About} about
 * @param {(time: number) => void} seek
 * @returns {Chart[]} with those that are flat last
 */
export function chartsOf(about, seek) {
  /** @type {(entry: [string, import("./run.js").Series]) => number} */
  const rank = ([name, series]) => {
    const ys = series.y.filter((y) => y !== null);
    const flat = ys.every((y) => Math.abs(y - ys[0]) <= Math.abs(ys[0]) / 100) && (ys.length < 3 || !name.startsWith("apps."));
    return (flat ? 100 : 0) + ((SECTION_ORDER.indexOf(name.split(".")[0]) + 50) % 50);
  };
  return Object.entries({ ...about.series, ...about.summary.series })
    .filter(([, series]) => series.y.some((y, i) => y !== null && series.x[i] !== null))
    .sort((a, b) => rank(a) - rank(b))
    .map(([name, series]) => new Chart(name, series, seek));
}
