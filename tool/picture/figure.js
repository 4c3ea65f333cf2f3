// A finding's figure: where its panels go, what stands out, and the cell that is pointed at.

const FIGURE_WIDTH = 1000;
const MOVES = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

function bufferTitle({name, size, sizing, rowLength, participle}) {
  if (!participle) return name;
  if (sizing === 'unknown') return `${name}: size unknown`;
  const isWhole = rowLength && size % rowLength === 0;
  const extent = isWhole ? `${digits(rowLength)} × ${digits(size / rowLength)} elements` :
                           counted(size, 'element');
  return `${name}: ${extent}${sizing === 'inferred' ? ' (inferred)' : ''}`;
}

/** The box of each panel, by name. */
function layOut(picture) {
  const showsLaunch = picture.fault === 'many';
  const boxes = {};
  if (picture.rowLength === 0) {
    let y = 46;
    for (const name of ['overview', 'closeUp'].filter(name => picture[name])) {
      const width = Math.min(FIGURE_WIDTH - 40, picture[name].columns * 60);
      boxes[name] = {x: 20, y, width, height: name === 'overview' ? 56 : 40};
      y += 166;
    }
    const isRow = axesInUse(picture.grid) === 1 && axesInUse(picture.block) === 1;
    if (showsLaunch) boxes.launch = {x: 20, y: y - 50, width: FIGURE_WIDTH - 40, height: isRow ? 24 : 120};
    return boxes;
  }
  const names = (showsLaunch ? ['launch', 'closeUp', 'overview'] : ['overview', 'closeUp'])
                    .filter(name => name === 'launch' || picture[name]);
  const gap = 60;
  const most = FIGURE_WIDTH / names.length - gap - 4;
  let x = showsLaunch ? 10 : gap - 10;
  for (const name of names) {
    const {grid, block} = picture;
    const {columnEdges, rowEdges} = picture[name] ?? {
      columnEdges: [0, grid[0] * block[0]],
      rowEdges: [0, grid[1] * block[1] * grid[2] * block[2]],
    };
    const [columns, rows] = [columnEdges, rowEdges].map(edges => edges.at(-1) - edges[0]);
    const side = Math.min(most / columns, 340 / rows, 30);
    // A very narrow or very flat plane is stretched.
    const [width, height] = [Math.max(side * columns, 120), Math.max(side * rows, Math.min(rows * 20, 80))];
    boxes[name] = {x, y: 30, width, height};
    x += Math.max(width, Math.min(most, 300)) + gap + (name === 'launch' ? 10 : 4);
  }
  return boxes;
}

class Figure {
  constructor(element, picture) {
    this.picture = picture;
    const boxes = layOut(picture);
    const bottom = Math.max(...Object.values(boxes).map(({y, height}) => y + height));
    this.svg = add(element, 'svg', {viewBox: `0 0 ${FIGURE_WIDTH} ${bottom + (picture.rowLength || !picture.closeUp ? 62 : 26)}`});
    const behind = add(this.svg, 'g');
    this.launch = boxes.launch && new LaunchPanel(this.svg, picture, boxes.launch);
    const titles = {overview: bufferTitle(picture), closeUp: 'close-up'};
    this.panels = Object.keys(titles)
                      .filter(name => boxes[name])
                      .map(name => new RasterPanel(this.svg, picture, picture[name], boxes[name], titles[name]));
    if (picture.closeUp) this.drawLens(behind);
    this.pointer = add(this.svg, 'g', {class: 'pointer'});
    this.drawCallOuts();

    const caption = add(element, 'figcaption');
    this.readout = add(caption, 'p', {'class': 'readout', 'aria-live': 'polite'});
    this.drawLegend(add(caption, 'ul', {class: 'legend'}));
    add(caption, 'p', {class: 'caveats'}, this.caveats().join(' '));
    this.panels.forEach(panel => this.listenTo(panel));
    this.choose(this.panels.at(-1), this.panels.at(-1).cellOf(picture.focus));
  }

  /** Shows which part of the overview the close-up is of. */
  drawLens(behind) {
    const [overview, closeUp] = this.panels;
    const {cells} = closeUp.raster;
    if (!cells.some(({element}) => element >= overview.raster.cells[0].element &&
                        element <= 2 * this.picture.size + 1024))
      return;
    const part = overview.around([cells[0], cells.at(-1)].map(({element}) => overview.cellOf(element)));
    const whole = closeUp.box;
    const side = (box, isFar) => overview.isLine ?
        [[box.x, box.y + (isFar ? box.height : 0)], [box.x + box.width, box.y + (isFar ? box.height : 0)]] :
        [[box.x + (isFar ? box.width : 0), box.y], [box.x + (isFar ? box.width : 0), box.y + box.height]];
    const follows = overview.isLine || whole.x > part.x;
    const [from, to] = [side(part, follows), side(whole, !follows)];
    addPath(behind, 'beam', `M${from[0]}L${from[1]}L${to[1]}L${to[0]}z`);
    addPath(overview.group, 'lens', outline(part));
  }

  /** Names what is wrong: on it where it has room, and else below it. */
  drawCallOuts() {
    const {picture} = this;
    const [overview] = this.panels;
    const states = new Set([picture.fault, 'outside', 'many']);
    // Threads that crowd onto some elements often leave the rest untouched.
    if (picture.fault === 'many' && picture.totals?.never > picture.totals?.once) states.add('never');
    const layer = add(this.svg, 'g', {class: 'call-outs'});
    let isBelowTaken = false;
    for (const state of states) {
      const cells = overview.raster.cells.flatMap((cell, at) => cell.state === state ? [at] : []);
      if (cells.length === 0) continue;
      const area = overview.around(cells);
      const text = `${picture.totals ? `${digits(picture.totals[state])} ` : ''}${picture.labels[state]}`;
      const [x, y] = centreOf(area);
      const all = {x: 0, width: FIGURE_WIDTH};
      const isFilled = cells.length * overview.cellWidth * overview.cellHeight > 0.8 * area.width * area.height;
      if (isFilled && area.width > widthOfText(text, 15) + 40 && area.height > 50) {
        addTag(layer, state, x, y, text, all);
      } else if (area.y + area.height < overview.box.y + overview.box.height / 4) {
        addPath(layer, `stem ${state}`, `M${x} ${area.y + area.height}v20`);
        addTag(layer, state, x, area.y + area.height + 33, text, all);
      } else if (!isBelowTaken) {
        const below = overview.box.y + overview.box.height + 40;
        addPath(layer, `stem ${state}`, `M${x} ${area.y + area.height}V${below}`);
        addTag(layer, state, x, below, text, all);
        isBelowTaken = true;
      }
    }
  }

  drawLegend(list) {
    const {picture} = this;
    const present = new Set(this.panels.flatMap(({raster}) => raster.cells.map(cell => cell.state)));
    for (const state of ['once', 'many', 'outside', 'never', 'unknown']) {
      if (!present.has(state) && !picture.totals?.[state]) continue;
      const item = add(list, 'li');
      const swatch = add(item, 'svg', {'viewBox': '0 0 16 16', 'aria-hidden': 'true'});
      addPath(swatch, state === picture.fault ? `${state} at-fault` : state, 'M0 0h16v16h-16z');
      item.append(picture.labels[state] + (picture.totals ? `: ${digits(picture.totals[state])}` : ''));
    }
  }

  caveats() {
    const {overview, caveats, rowLength} = this.picture;
    const widest = edges => Math.max(...edges.slice(1).map((edge, at) => edge - edges[at]));
    const cell = (rowLength ? [overview.columnEdges, overview.rowEdges] : [overview.columnEdges])
                     .map(edges => digits(widest(edges)))
                     .join(' × ');
    const detail = {
      summarised: `Summarised: a cell of the overview stands for up to ${cell} elements and shows the worst of them.`,
      sampled: `Sampled: a cell of the overview stands for up to ${cell} elements and shows only the first, so faults between those are not seen.`,
    }[overview.detail];
    const hasUnknown = this.panels.some(({raster}) => raster.cells.some(({state}) => state === 'unknown'));
    return [
      `Launched with ${launchTitle(this.picture)}.`,
      detail,
      hasUnknown && 'An unknown cell depends on something that the source does not tell.',
      ...caveats,
    ].filter(Boolean);
  }

  choose(panel, at) {
    panel.chosen = at;
    const box = panel.boxOf(at);
    this.pointer.replaceChildren();
    this.launch?.point(this.pointer, panel.raster.cells[at], box);
    addPath(this.pointer, 'cursor-halo', outline(box));
    addPath(this.pointer, 'cursor', outline(box));
    this.readout.textContent = describeCell(this.picture, panel.raster, at);
  }

  listenTo(panel) {
    const {group, raster} = panel;
    panel.chosen = panel.cellOf(this.picture.focus);
    for (const kind of ['pointermove', 'pointerdown']) {
      group.addEventListener(kind, ({clientX, clientY}) => {
        const point = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
        this.choose(panel, panel.cellUnder(point));
      });
    }
    group.addEventListener('focus', () => this.choose(panel, panel.chosen));
    group.addEventListener('keydown', event => {
      const [column, row] = [panel.chosen % raster.columns, Math.floor(panel.chosen / raster.columns)];
      const [across, down] = (MOVES[event.key] ?? [0, 0]).map(step => step * (event.shiftKey ? 8 : 1));
      const jumps = {Home: 0, End: raster.cells.length - 1, Escape: panel.cellOf(this.picture.focus)};
      if (event.altKey || event.ctrlKey || event.metaKey || !(event.key in MOVES || event.key in jumps))
        return;
      event.preventDefault();
      this.choose(panel, jumps[event.key] ?? panel.cellAt(column + across, row + down));
    });
  }
}
