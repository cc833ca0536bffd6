// Points are [x, y], and a box is [left, top, right, bottom].

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function between(a, b, share) {
  const clamped = Math.min(Math.max(share || 0, 0), 1);
  return [a[0] + (b[0] - a[0]) * clamped, a[1] + (b[1] - a[1]) * clamped];
}

export function boxOf(points) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [box[0], box[1], box[2], box[3]] = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
  }
  return box;
}

export class Line {
  constructor(points) {
    this.points = points;
    this.along = [0];
    for (let i = 1; i < points.length; i++) this.along.push(this.along[i - 1] + distance(points[i], points[i - 1]));
    this.length = this.along.at(-1);
    this.box = boxOf(points);
    this.path = `M${points.join(" ")}`;
  }

  at(spot) {
    const { points, along } = this;
    let low = 0, high = points.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (along[middle] <= spot) low = middle;
      else high = middle;
    }
    return between(points[low], points[high], (spot - along[low]) / (along[high] - along[low]));
  }

  get middle() {
    return this.at(this.length / 2);
  }

  // Its nearest point, or null if that is out of reach.
  nearest(point, reach) {
    const [x, y] = point, { box, points } = this;
    if (x < box[0] - reach || y < box[1] - reach || x > box[2] + reach || y > box[3] + reach) return null;
    let best = null;
    for (let i = 1; i < points.length; i++) {
      const a = points[i - 1], b = points[i], dx = b[0] - a[0], dy = b[1] - a[1];
      const found = between(a, b, ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy));
      if (distance(point, found) < reach) [best, reach] = [found, distance(point, found)];
    }
    return best;
  }

  // Triangles of that size and spacing: on the left for side 0, and on the right for side 1.
  teeth(side, size, spacing) {
    const count = Math.max(1, Math.round(this.length / spacing));
    let path = "";
    for (let tooth = 0; tooth < count; tooth++) {
      const spot = (tooth + 0.5) * this.length / count;
      const [behind, [x, y], ahead] = [-size, 0, size].map((step) => this.at(spot + step));
      const reach = (side ? -size : size) / (distance(behind, ahead) || 1);
      const dx = (ahead[0] - behind[0]) * reach, dy = (ahead[1] - behind[1]) * reach;
      path += `M${x - dx / 2},${y - dy / 2} ${x + dy},${y - dx} ${x + dx / 2},${y + dy / 2}Z`;
    }
    return path;
  }
}
