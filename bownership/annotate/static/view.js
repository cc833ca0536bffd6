// Draws the photo and its borders, and turns the pointer into zooming, panning and picking.

const SVG = "http://www.w3.org/2000/svg";
const TOOTH = 9, TOOTH_SPACING = 26, PICK_DISTANCE = 18, DRAG_DISTANCE = 5; // screen pixels

export class View {
  constructor(svg, { onHover, onClick }) {
    this.svg = svg;
    this.borders = [];
    this.size = [1, 1];
    this.scale = 1;
    this.shift = [0, 0];
    let press = null;
    svg.addEventListener("pointerdown", (event) => {
      if (event.button > 1) return;
      press = { at: this.pointer(event), shift: this.shift, dragged: event.button === 1 };
      svg.setPointerCapture(event.pointerId);
    });
    svg.addEventListener("pointermove", (event) => {
      const at = this.pointer(event);
      if (!press) return onHover(this.pick(at));
      const moved = [at[0] - press.at[0], at[1] - press.at[1]];
      press.dragged ||= Math.hypot(...moved) > DRAG_DISTANCE;
      if (press.dragged) this.place(this.scale, [press.shift[0] + moved[0], press.shift[1] + moved[1]]);
    });
    svg.addEventListener("pointerup", (event) => {
      if (press && !press.dragged) onClick(this.pick(this.pointer(event)));
      press = null;
    });
    svg.addEventListener("pointercancel", () => (press = null));
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), this.pointer(event));
    }, { passive: false });
    new ResizeObserver(() => this.fit()).observe(svg.parentElement);
  }

  show(address, size, borders) {
    const photo = this.svg.querySelector("#photo");
    photo.setAttribute("href", address);
    photo.setAttribute("width", size[0]);
    photo.setAttribute("height", size[1]);
    photo.style.display = address ? "" : "none";
    this.size = size;
    const groups = document.createDocumentFragment();
    this.borders = borders.map(({ line }) => {
      const group = groups.appendChild(document.createElementNS(SVG, "g"));
      const [halo, stroke, teeth] = ["halo", "line", "teeth"].map((name) => {
        const path = group.appendChild(document.createElementNS(SVG, "path"));
        path.setAttribute("class", name);
        return path;
      });
      for (const path of [halo, stroke]) path.setAttribute("d", `M${line.join(" ")}`);
      const along = [0];
      for (let i = 1; i < line.length; i++) along.push(along[i - 1] + distance(line[i], line[i - 1]));
      return { line, along, length: along.at(-1), group, teeth, side: null };
    });
    this.svg.querySelector("#borders").replaceChildren(groups);
    this.fit();
  }

  // `side` is 0 for an owner on the left, 1 for one on the right, and null for none.
  paint(index, side, classes) {
    const border = this.borders[index];
    if (border.group.getAttribute("class") !== classes) border.group.setAttribute("class", classes);
    if (border.side === side) return;
    border.side = border.group.dataset.side = side;
    this.drawTeeth(border);
  }

  drawTeeth(border) {
    const size = TOOTH / this.scale;
    const count = border.side === null ? 0 : Math.max(1, Math.round(border.length * this.scale / TOOTH_SPACING));
    let path = "";
    for (let tooth = 0; tooth < count; tooth++) {
      const spot = (tooth + 0.5) * border.length / count;
      const [behind, [x, y], ahead] = [-size, 0, size].map((step) => pointAlong(border, spot + step));
      const reach = (border.side ? -size : size) / (distance(behind, ahead) || 1);
      const dx = (ahead[0] - behind[0]) * reach, dy = (ahead[1] - behind[1]) * reach;
      path += `M${x - dx / 2},${y - dy / 2} ${x + dy},${y - dx} ${x + dx / 2},${y + dy / 2}Z`;
    }
    border.teeth.setAttribute("d", path);
  }

  get room() {
    const { width, height } = this.svg.getBoundingClientRect();
    return [width, height];
  }

  get fitted() {
    return 0.97 * Math.min(...this.room.map((side, axis) => side / this.size[axis])) || 1;
  }

  fit() {
    this.centre(this.size.map((side) => side / 2), this.fitted);
  }

  centre(point, scale) {
    this.place(scale, this.room.map((side, axis) => side / 2 - point[axis] * scale));
  }

  zoom(factor, about = this.room.map((side) => side / 2)) {
    const scale = Math.min(Math.max(this.scale * factor, this.fitted / 2), this.fitted * 24);
    this.place(scale, about.map((at, axis) => at - (at - this.shift[axis]) * scale / this.scale));
  }

  reveal(index) {
    const middle = pointAlong(this.borders[index], this.borders[index].length / 2);
    const shown = middle.map((at, axis) => at * this.scale + this.shift[axis]);
    if (shown.some((at, axis) => at < 0 || at > this.room[axis])) this.centre(middle, this.scale);
  }

  place(scale, shift) {
    const zoomed = scale !== this.scale;
    Object.assign(this, { scale, shift });
    this.svg.querySelector("#world").setAttribute("transform", `translate(${shift}) scale(${scale})`);
    if (zoomed) this.borders.forEach((border) => this.drawTeeth(border));
  }

  pointer(event) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  pick(at) {
    const point = at.map((value, axis) => (value - this.shift[axis]) / this.scale);
    let best = null, nearest = PICK_DISTANCE / this.scale;
    this.borders.forEach(({ line }, index) => {
      for (let i = 1; i < line.length; i++) {
        const away = distanceToSegment(point, line[i - 1], line[i]);
        if (away < nearest) [best, nearest] = [index, away];
      }
    });
    this.svg.classList.toggle("pointing", best !== null);
    return best;
  }
}

function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

function between(a, b, share) {
  const clamped = Math.min(Math.max(share || 0, 0), 1);
  return [a[0] + (b[0] - a[0]) * clamped, a[1] + (b[1] - a[1]) * clamped];
}

function distanceToSegment(point, a, b) {
  const dx = b[0] - a[0], dy = b[1] - a[1];
  return distance(point, between(a, b, ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy)));
}

function pointAlong({ line, along }, spot) {
  let low = 0, high = line.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (along[middle] <= spot) low = middle;
    else high = middle;
  }
  return between(line[low], line[high], (spot - along[low]) / (along[high] - along[low]));
}
