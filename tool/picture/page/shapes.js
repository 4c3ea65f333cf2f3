// SVG elements, and the fills by which states differ without their colours.

function add(parent, tag, attributes = {}, text = '') {
  const isSvg = tag === 'svg' || parent instanceof SVGElement;
  const element = isSvg ? document.createElementNS('http://www.w3.org/2000/svg', tag) :
                          document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const outline = ({x, y, width, height}) => `M${x} ${y}h${width}v${height}h${- width}z`;
const centreOf = ({x, y, width, height}) => [x + width / 2, y + height / 2];
const addPath = (parent, kind, d) => add(parent, 'path', {class: kind, d});
const addText = (parent, kind, x, y, text) => add(parent, 'text', {class: kind, x, y}, text);

/** Roughly, since text that is not on screen cannot be measured. */
const widthOfText = (text, size) => text.length * size * 0.6;

/** Text on a plate of its own, as near to `x` as `within` allows. */
function addTag(parent, kind, x, y, text, within) {
  const width = widthOfText(text, 15) + 22;
  const middle = Math.max(Math.min(x, within.x + within.width - width / 2), within.x + width / 2);
  const tag = add(parent, 'g', {class: `tag ${kind}`});
  add(tag, 'rect', {x: middle - width / 2, y: y - 13, width, height: 26, rx: 5});
  addText(tag, 'middle', middle, y + 5, text);
}

function definePatterns() {
  const marks = {
    never: 'M3.5 3.5h1v1h-1z',
    missed: 'M1 1h2.4v2.4h-2.4zM5 5h2.4v2.4h-2.4z',
    many: 'M0 0l8 8M8 0l-8 8',
    outside: 'M-2 2l4-4M0 8l8-8M6 10l4-4',
    unknown: 'M0 2h4M4 6h4',
  };
  const holder = add(document.body, 'svg', {'id': 'patterns', 'aria-hidden': 'true'});
  for (const [state, d] of Object.entries(marks)) {
    const pattern =
        add(holder, 'pattern', {id: state, width: 8, height: 8, patternUnits: 'userSpaceOnUse'});
    add(pattern, 'rect', {width: 8, height: 8});
    add(pattern, 'path', {d});
  }
}
