// One image's borders and regions, in the photo's pixels: what lies where, and its outline.

import { Line, boxOf, distance } from "./geometry.js";

export class Drawing {
  #pairs = new Map();
  #runs;
  #paths = new Map();

  constructor({ size, borders, regions, map }) {
    Object.assign(this, { size, map });
    this.borders = borders.map((border) => ({ ...border, line: new Line(border.line) }));
    this.#pairs = Map.groupBy(borders.keys(), (border) => String(borders[border].regions));
    this.#runs = regions.map(() => []);
    map.regions.forEach((region, run) => this.#runs[region].push(run));
  }

  between(regions) {
    return this.#pairs.get(String(regions)) ?? [];
  }

  pairOf(border) {
    return this.between(this.borders[border].regions);
  }

  longest(borders) {
    return borders.reduce((a, b) => (this.borders[b].line.length > this.borders[a].line.length ? b : a));
  }

  // As { border, point }, or null.
  borderNear(point, reach) {
    let best = null;
    this.borders.forEach(({ line }, border) => {
      const found = line.nearest(point, reach);
      if (found) [best, reach] = [{ border, point: found }, distance(found, point)];
    });
    return best;
  }

  regionAt(point) {
    const { size, starts, regions } = this.map;
    const [x, y] = point.map((at, axis) => Math.floor(at * size[axis] / this.size[axis]));
    if (x < 0 || y < 0 || x >= size[0] || y >= size[1]) return null;
    let low = 0, high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= y * size[0] + x) low = middle;
      else high = middle;
    }
    return regions[low];
  }

  // Each as [x, y, length], in the map's pixels.
  runsOf(region) {
    const { size: [width, height], starts } = this.map;
    return this.#runs[region].map((run) => (
      [starts[run] % width, Math.floor(starts[run] / width), (starts[run + 1] ?? width * height) - starts[run]]
    ));
  }

  // In the map's pixels, which `mapScale` takes to the photo's.
  regionPath(region) {
    if (!this.#paths.has(region)) {
      this.#paths.set(region, this.runsOf(region).map(([x, y, length]) => `M${x},${y}h${length}v1h${-length}z`).join(""));
    }
    return this.#paths.get(region);
  }

  get mapScale() {
    return this.size.map((side, axis) => side / this.map.size[axis]);
  }

  regionBox(region) {
    const corners = this.runsOf(region).flatMap(([x, y, length]) => [[x, y], [x + length, y + 1]]);
    return corners.length ? boxOf(corners).map((at, place) => at * this.mapScale[place % 2]) : [0, 0, ...this.size];
  }

  bordersBox(borders) {
    return boxOf(borders.map((border) => this.borders[border].line.box).flatMap((box) => [box.slice(0, 2), box.slice(2)]));
  }
}
