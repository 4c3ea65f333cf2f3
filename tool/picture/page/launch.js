// The launch itself: its threads, and the limits that it breaks.

const MOST_TILES = 64;
const MOST_ARROWS = 16;

function launchTitle({grid, block}) {
  return `${shapeOf(grid)} block${volumeOf(grid) === 1 ? '' : 's'} of ${shapeOf(block)} ` +
      `thread${volumeOf(block) === 1 ? '' : 's'}`;
}

/** Lines that divide the box evenly, as far as they can be told apart. */
function divisions({x, y, width, height}, columns, rows) {
  let d = '';
  for (let at = 1; at < columns && width / columns >= 3; ++at)
    d += `M${x + at * width / columns} ${y}v${height}`;
  for (let at = 1; at < rows && height / rows >= 3; ++at)
    d += `M${x} ${y + at * height / rows}h${width}`;
  return d;
}

/** All threads as a plane, in which those of a cell are marked and point at it. */
class LaunchPanel {
  constructor(svg, picture, box) {
    Object.assign(this, {picture, box});
    const {grid, block} = picture;
    // Planes of z lie one below the other.
    this.blocks = picture.onlyBlock ? [1, 1] : [grid[0], grid[1] * grid[2]];
    this.threads = [block[0], block[1] * block[2]];
    addText(
        svg, 'title', box.x, box.y - 10,
        picture.onlyBlock ?
            `block ${positionName(grid, picture.onlyBlock)}: ${shapeOf(block)} threads` :
            launchTitle(picture));
    addPath(svg, 'threads', outline(box));
    addPath(
        svg, 'fine', divisions(box, ...this.blocks.map((count, at) => count * this.threads[at])));
    addPath(svg, 'blocks', divisions(box, ...this.blocks) + outline(box));
  }

  boxOf(position) {
    const {box, blocks, threads, picture} = this;
    const {thread, block} = picture.onlyBlock ? {...position, block: [0, 0, 0]} : position;
    const width = box.width / (blocks[0] * threads[0]);
    const height = box.height / (blocks[1] * threads[1]);
    const row = (block[2] * picture.grid[1] + block[1]) * threads[1] +
        thread[2] * picture.block[1] + thread[1];
    return {
      x: box.x + (block[0] * threads[0] + thread[0]) * width,
      y: box.y + row * height,
      width: Math.max(width, 3),
      height: Math.max(height, 3),
    };
  }

  /** Up to `most` of the cell's threads, evenly spread. */
  threadsAt(cell, most) {
    const [first, last] = [threadAt(this.picture, cell.first), threadAt(this.picture, cell.last)];
    if (cell.threads === 0) return [];
    if (cell.crowd !== 'box') return [first, last];
    const count = Math.min(cell.threads, most);
    return Array.from({length: count}, (_, at) => {
      let rest = Math.round(at * (cell.threads - 1) / Math.max(count - 1, 1));
      const pick = part => first[part].map((low, axis) => {
        const extent = last[part][axis] - low + 1;
        const position = low + rest % extent;
        rest = Math.floor(rest / extent);
        return position;
      });
      return {thread: pick('thread'), block: pick('block')};
    });
  }

  point(layer, cell, target) {
    const boxes = most => this.threadsAt(cell, most).map(thread => this.boxOf(thread));
    const arrows = boxes(MOST_ARROWS).map(box => `M${centreOf(box)}L${centreOf(target)}`);
    addPath(layer, 'arrows', arrows.join(''));
    addPath(layer, 'chosen', boxes(1024).map(outline).join(''));
  }
}

function drawTiles(svg, title, extents, box) {
  const count = volumeOf(extents);
  const isRow = axesInUse(extents) === 1;
  const columns = isRow ? Math.min(count, count > 256 ? MOST_TILES : 32) : extents[0];
  const rows = Math.ceil(count / columns);
  addText(svg, 'title', box.x, box.y - 10, title);
  if (count <= 0 || extents.some(extent => extent <= 0)) return;
  const side = Math.min(box.width / columns, box.height / rows, 24);
  // Too many to tell apart: the box as a whole stands for them.
  const area = side < 2 ? box : {...box, width: side * columns, height: side * rows};
  const spare = side < 2 ? 0 : rows * columns - count;
  addPath(svg, 'once', outline(area));
  addPath(svg, 'fine', divisions(area, columns, rows));
  addPath(svg, 'blank', outline({
            x: area.x + area.width - spare * side,
            y: area.y + area.height - side,
            width: spare * side,
            height: side,
          }));
}

function brokenLimits({grid, block}) {
  const ofAxes = (name, extents, limits) =>
      extents.map((value, axis) => ({name: `${name}.${'xyz'[axis]}`, value, limit: limits[axis]}));
  const all = [
    {name: 'threads in a block', value: volumeOf(block), limit: 1024},
    ...ofAxes('block', block, [Infinity, Infinity, 64]),
    ...ofAxes('grid', grid, [2147483647, 65535, 65535]),
  ];
  return all.filter(({value, limit}) => value > limit);
}

/** The figure of a finding that is about no buffer. */
function drawLaunch(figure, picture) {
  const limits = brokenLimits(picture);
  const svg = add(figure, 'svg', {
    'viewBox': `0 0 1000 ${200 + 80 * limits.length}`,
    'role': 'img',
    'aria-label': launchTitle(picture),
  });
  const box = {x: 10, y: 30, width: 470, height: 160};
  drawTiles(svg, `the grid: ${shapeOf(picture.grid)} blocks`, picture.grid, box);
  drawTiles(svg, `each block: ${shapeOf(picture.block)} threads`, picture.block, {...box, x: 520});
  limits.forEach(({name, value, limit}, at) => {
    const bar = {x: 10, y: 230 + 80 * at, width: 980, height: 36};
    const allowed = Math.min(Math.max(bar.width * limit / value, 4), bar.width - 4);
    const excess = {...bar, x: bar.x + allowed, width: bar.width - allowed};
    addText(svg, 'title', bar.x, bar.y - 10, `${name}: ${digits(value)}`);
    addPath(svg, 'once', outline({...bar, width: allowed}));
    addPath(svg, 'outside', outline(excess));
    addPath(svg, 'buffer allocated-size', outline({...bar, width: allowed}));
    addTag(svg, 'outside', ...centreOf(excess), `over the limit of ${digits(limit)}`, bar);
  });
}
