// The diagram: places for nodes whose positions mean nothing, from senders on the left to receivers on the right.

/** @typedef {import("./run.js").Run} Run */

/**
 * Positions mean something if the scenario gives any, or if its radios share a medium on which distance counts.
 * @param {Run} run
 * @returns {boolean}
 */
export function hasGeometry(run) {
  const [first] = run.nodes;
  if (run.nodes.every((node) => node.x === first.x && node.y === first.y)) return false;
  const settings = JSON.parse(run.about.settings);
  const groups = Object.values(settings.nodes ?? {});
  const radios = groups.map((group) => ({ ...settings.radio, ...group.radio }));
  return (
    run.playing("moved").length > 0 ||
    groups.some((group) => group.positions || group.layout) ||
    radios.some((radio) => radio.range_m || (radio.sensitivity_dbm && settings.channel?.path_loss?.kind !== "fixed"))
  );
}

/**
 * @param {Run} run
 * @returns {[number, number][]} by node, in a box of 200 by 100
 */
export function diagram(run) {
  const [depths, visits] = [new Float64Array(run.nodes.length), new Float64Array(run.nodes.length)];
  for (const hop of run.hops) {
    depths[hop.from] += hop.depth;
    depths[hop.to] += hop.depth + 1;
    visits[hop.from]++;
    visits[hop.to]++;
  }
  /** @type {(party: import("./run.js").Party, values: Float64Array) => number} */
  const total = (party, values) => party.members.reduce((sum, id) => sum + values[id], 0);
  const ranked = run.parties.map((party) => ({ party, depth: total(party, depths) / total(party, visits) }));
  const outside = ranked.filter(({ party, depth }) => party.attacks && Number.isNaN(depth));
  const inside = ranked.filter((item) => !outside.includes(item)).sort((a, b) => (a.depth || 0) - (b.depth || 0));
  // Attackers that send or relay stand in the column of the honest nodes whose depth is nearest.
  const honest = inside.filter(({ party }) => !party.attacks);
  const columns = honest.map(({ party }) => [...party.members]);
  for (const { party, depth } of inside.filter((item) => item.party.attacks)) {
    const gaps = honest.map((other) => Math.abs((other.depth || 0) - depth));
    const nearest = Math.max(0, gaps.indexOf(Math.min(...gaps)));
    columns[nearest] = (columns[nearest] ?? []).concat(party.members);
  }
  /** @type {[number, number][]} */
  const places = [];
  const floor = outside.length ? 22 : 0;
  columns.forEach((members, column) => {
    const centre = columns.length > 1 ? (200 * column) / (columns.length - 1) : 100;
    const files = columns.length > 1 ? Math.ceil(Math.sqrt(members.length / 24)) : 0;
    const ranks = Math.ceil(members.length / files);
    members.forEach((id, i) => {
      const angle = (2 * Math.PI * i) / members.length;
      const [x, y] = files
        ? [(Math.floor(i / ranks) - (files - 1) / 2) * (100 / columns.length / files), ((i % ranks) + 0.5) / ranks]
        : [-50 * Math.cos(angle), 0.5 + 0.5 * Math.sin(angle)];
      places[id] = [centre + x, 100 - y * (100 - floor)];
    });
  });
  const lurkers = outside.flatMap(({ party }) => party.members);
  lurkers.forEach((id, i) => {
    places[id] = [(200 * (i + 1)) / (lurkers.length + 1), floor / 2];
  });
  return places;
}
