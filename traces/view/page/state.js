// What holds at the time shown: who is up, where they are, their charge, and how far they are trusted.

/** @typedef {import("./run.js").Run} Run */

export class State {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.changes = run.entries("down", "up", "charge", "moved", "trusted", "jammed");
    this.applied = 0;
    this.time = 0;
    const count = run.nodes.length;
    /** @type {string[]} why each node is down, or "" */
    this.down = new Array(count).fill("");
    this.charge = new Float64Array(count);
    /** @type {Map<number, Map<number, number>>} by node, the trust that each of its judges has in it */
    this.judges = new Map();
    /** @type {Map<number, {until: number, reach: number}>} by node, its latest burst */
    this.jams = new Map();
    /** @type {import("./table.js").Entry[][]} by node, the places that it passes */
    this.tracks = Array.from({ length: count }, () => []);
    this.passed = new Int32Array(count);
    for (const change of this.changes) {
      if (change.table.part === "moved") this.tracks[change.table.node[change.row]]?.push(change);
    }
    this.rewind();
  }

  rewind() {
    this.applied = 0;
    this.down.fill("");
    this.charge.fill(Number.NaN);
    this.passed.fill(0);
    this.judges.clear();
    this.jams.clear();
  }

  /** @param {number} time */
  seek(time) {
    if (time < this.time) this.rewind();
    this.time = time;
    for (; this.applied < this.changes.length; this.applied++) {
      const { table, row } = this.changes[this.applied];
      if (table.time[row] > time) break;
      if (this.run.nodes[table.node[row]]) this.apply(table, row);
    }
  }

  /**
   * @param {import("./table.js").Table} table
   * @param {number} row
   */
  apply(table, row) {
    const node = table.node[row];
    switch (table.part) {
      case "down":
        this.down[node] = table.label(row);
        if (this.down[node] === "battery") this.charge[node] = 0;
        break;
      case "up":
        this.down[node] = "";
        break;
      case "charge":
        this.charge[node] = table.x[row];
        break;
      case "moved":
        this.passed[node]++;
        break;
      case "jammed":
        this.jams.set(node, { until: table.time[row] + table.a[row], reach: table.y[row] });
        break;
      default:
        this.judges.set(table.peer[row], (this.judges.get(table.peer[row]) ?? new Map()).set(node, table.x[row]));
    }
  }

  /**
   * @param {number} id
   * @returns {number} the mean over its judges, or NaN if it has none
   */
  trust(id) {
    let sum = 0;
    const judges = this.judges.get(id);
    for (const trust of judges?.values() ?? []) sum += trust;
    return sum / (judges?.size ?? 0);
  }

  /**
   * A node goes in a straight line from each recorded place to the next.
   * @param {number} id
   * @returns {[number, number]} in metres
   */
  position(id) {
    const [last, next] = [this.tracks[id][this.passed[id] - 1], this.tracks[id][this.passed[id]]];
    const [since, x, y] = last ? waypoint(last) : [0, this.run.nodes[id].x, this.run.nodes[id].y];
    if (!next) return [x, y];
    const [due, toX, toY] = waypoint(next);
    const share = (this.time - since) / (due - since);
    return [x + share * (toX - x), y + share * (toY - y)];
  }
}

/**
 * @param {import("./table.js").Entry} entry
 * @returns {[number, number, number]}
 */
function waypoint({ table, row }) {
  return [table.time[row], table.x[row], table.y[row]];
}
