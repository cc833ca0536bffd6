// Zooms and pans the layers of the picture together.

import { $, setAttributes } from "./dom.js";

const MARGIN = 24, COMFORTABLE = 110; // screen pixels
const CLOSEST = 4; // times the size that fits
const listeners = [];
const measured = () => [$("view").clientWidth, $("view").clientHeight];

export const view = {
  room: measured(),
  size: [1, 1],
  scale: 1,
  shift: [0, 0],
  isFitted: true,
  isOwnZoom: false,

  get fitted() {
    return 0.97 * Math.min(...this.room.map((side, axis) => side / this.size[axis])) || 1;
  },

  onZoom(listener) {
    listeners.push(listener);
  },

  fit(size = this.size) {
    this.size = size;
    this.centre(size.map((side) => side / 2), this.fitted);
    [this.isFitted, this.isOwnZoom] = [true, false];
  },

  centre(point, scale) {
    this.place(scale, this.room.map((side, axis) => side / 2 - point[axis] * scale));
  },

  // `about` is a place on the screen that stays where it is.
  zoom(factor, about = this.room.map((side) => side / 2)) {
    const scale = Math.min(Math.max(this.scale * factor, this.fitted / 2), Math.max(this.fitted * 24, 8));
    this.isOwnZoom = true;
    this.place(scale, about.map((at, axis) => at - (at - this.shift[axis]) * scale / this.scale));
  },

  pan(by) {
    this.place(this.scale, this.shift.map((at, axis) => at + by[axis]));
  },

  onScreen(point) {
    return point.map((at, axis) => at * this.scale + this.shift[axis]);
  },

  inPhoto(place) {
    return place.map((at, axis) => (at - this.shift[axis]) / this.scale);
  },

  shows(point, margin = 0) {
    const room = this.room;
    return this.onScreen(point).every((at, axis) => at >= margin && at <= room[axis] - margin);
  },

  // Moves no more than it must, and zooms out only for a box that is too large.
  reveal(box) {
    const [low, high] = [box.slice(0, 2), box.slice(2)];
    if (this.shows(low) && this.shows(high)) return;
    const fits = Math.min(...this.room.map((side, axis) => (side - 2 * MARGIN) / (high[axis] - low[axis])));
    if (fits <= this.fitted) this.fit();
    else this.centre(low.map((at, axis) => (at + high[axis]) / 2), Math.min(this.scale, fits));
  },

  // Comes closer to something small, and goes back after, unless the person has chosen the zoom.
  frame(box) {
    if (this.isOwnZoom) return this.reveal(box);
    const scale = Math.min(COMFORTABLE / Math.hypot(box[2] - box[0], box[3] - box[1]), CLOSEST * this.fitted);
    if (scale < 1.5 * this.fitted) this.fit();
    else this.centre([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2], scale);
  },

  place(scale, shift) {
    const zoomed = scale !== this.scale;
    Object.assign(this, { scale, shift, isFitted: false });
    for (const world of document.querySelectorAll(".world")) {
      setAttributes(world, { transform: `translate(${shift}) scale(${scale})` });
    }
    if (zoomed) listeners.forEach((listener) => listener());
  },
};

new ResizeObserver(() => {
  view.room = measured();
  if (view.isFitted) view.fit();
}).observe($("view"));
