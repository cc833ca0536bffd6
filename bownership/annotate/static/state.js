// All that the page shows. Change it with `update`, and whoever `watch`es draws it.

export const state = {
  about: {},
  key: null, // of the image whose name is shown
  image: null, // null while it loads
  drawing: null, // its borders and regions. It is another object whenever they change
  layers: null,
  followed: new Set(), // borders that the last change turned
  hover: null, // the { border, region } under the pointer. Either may be undefined
  selected: null, // one of the two, which stays until something else is chosen
  byPair: false,
  tool: "flip",
  removing: false, // the brush and SAM take away, as they do with Shift
  bare: false,
  shaded: false,
};

const watchers = [];

export function watch(names, draw) {
  watchers.push({ names, draw });
}

export function update(changes) {
  const changed = Object.keys(changes).filter((name) => state[name] !== changes[name]);
  Object.assign(state, changes);
  for (const { names, draw } of watchers) {
    if (names.some((name) => changed.includes(name))) draw();
  }
}

// The borders that an action on this one covers.
export function bordersWith(border, byPair = state.byPair) {
  return byPair ? state.drawing.pairOf(border) : [border];
}

export const title = (region) => state.image.regions[region].title;
