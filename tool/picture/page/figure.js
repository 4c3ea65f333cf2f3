// A finding's figure: where its panels go, what stands out, and the cell that is pointed at.

const FIGURE_WIDTH = 1000;
const MOVES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1]
};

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
    const line = {x: 60, width: FIGURE_WIDTH - 70};
    const isRow = axesInUse(picture.grid) === 1 && axesInUse(picture.block) === 1;
    if (showsLaunch) boxes.launch = {...line, y: 30, height: isRow ? 24 : 120};
    let y = showsLaunch ? boxes.launch.height + 120 : 46;
    for (const name of ['overview', 'closeUp'].filter(name => picture[name])) {
      const width = Math.min(line.width, picture[name].columns * 60);
      boxes[name] = {...line, y, width, height: name === 'overview' ? 56 : 40};
      y += 166;
    }
    return boxes;
  }
  const names = ['launch', 'overview', 'closeUp'].filter(
      name => name === 'launch' ? showsLaunch : picture[name]);
  const gap = 60;
  const most = FIGURE_WIDTH / names.length - gap - 4;
  let x = showsLaunch ? 10 : gap - 10;
  for (const name of names) {
    const {block} = picture;
    const grid = picture.onlyBlock ? [1, 1, 1] : picture.grid;
    const {columnEdges, rowEdges} = picture[name] ?? {
      columnEdges: [0, grid[0] * block[0]],
      rowEdges: [0, grid[1] * block[1] * grid[2] * block[2]],
    };
    const [columns, rows] = [columnEdges, rowEdges].map(edges => edges.at(-1) - edges[0]);
    const side = Math.min(most / columns, 340 / rows, 30);
    // A very narrow or very flat plane is stretched.
    const [width, height] =
        [Math.max(side * columns, 120), Math.max(side * rows, Math.min(rows * 20, 80))];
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
    this.svg = add(element, 'svg', {
      viewBox: `0 0 ${FIGURE_WIDTH} ${bottom + (picture.rowLength || !picture.closeUp ? 62 : 26)}`
    });
    const behind = add(this.svg, 'g');
    this.launch = boxes.launch && new LaunchPanel(this.svg, picture, boxes.launch);
    const titles = {overview: bufferTitle(picture), closeUp: 'close-up'};
    this.panels = Object.keys(titles)
                      .filter(name => boxes[name])
                      .map(
                          name => new RasterPanel(
                              this.svg, picture, picture[name], boxes[name], titles[name]));
    if (picture.closeUp) this.drawLens(behind);
    this.pointer = add(this.svg, 'g', {class: 'pointer'});
    this.drawCallOuts(behind);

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
    const corner = ({rowEdges, columnEdges}, at) => [rowEdges.at(at), columnEdges.at(at)];
    const isWithin = (inner, outer) => corner(inner, 0).every(
        (edge, axis) => edge >= corner(outer, 0)[axis] && edge < corner(outer, -1)[axis]);
    // A stray access may lie far off the overview.
    if (!isWithin(closeUp.raster, overview.raster)) return;
    const part =
        overview.around([cells[0], cells.at(-1)].map(({element}) => overview.cellOf(element)));
    const whole = closeUp.box;
    const ends = ({x, y, width, height}, isFar) => overview.isLine ?
        [x, x + width].map(end => [end, isFar ? y + height : y]) :
        [y, y + height].map(end => [isFar ? x + width : x, end]);
    const [from, to] = [ends(part, true), ends(whole, false)];
    if (overview.isLine)
      addPath(behind, 'beam', `M${from[0]}L${from[1]}L${to[1]}L${to[0]}z`);
    else
      addPath(overview.group, 'ray', `M${from[0]}L${to[0]}M${from[1]}L${to[1]}`);
    addPath(overview.group, 'lens', outline(part));
  }

  /** Names what is wrong: on it where it has room, and else below it. */
  drawCallOuts(behind) {
    const {picture} = this;
    const [overview] = this.panels;
    const layer = add(this.svg, 'g', {class: 'call-outs'});
    let isBelowTaken = false;
    for (const state of faultsOf(picture)) {
      const cells = overview.raster.cells.flatMap((cell, at) => cell.state === state ? [at] : []);
      if (cells.length === 0) continue;
      const area = overview.around(cells);
      const count = picture.totals?.[state];
      const noun = picture.participle ? 'element' : 'thread';
      const lead = state === 'many' ? count && digits(count) : count && counted(count, noun);
      const text = [lead, picture.labels[state]].filter(Boolean).join(' ');
      const lowest =
          cells.filter(at => at >= cells.at(-1) - cells.at(-1) % overview.raster.columns);
      const [x] = centreOf(overview.boxOf(lowest[Math.floor(lowest.length / 2)]));
      const all = {x: 0, width: FIGURE_WIDTH};
      const isFilled =
          cells.length * overview.cellWidth * overview.cellHeight > 0.8 * area.width * area.height;
      if (isFilled && area.width > widthOfText(text, 15) - 10 && area.height > 50) {
        addTag(layer, state, ...centreOf(area), text, all);
      } else if (area.y + area.height < overview.box.y + overview.box.height / 4) {
        addPath(layer, `stem ${state}`, `M${x} ${area.y + area.height}v20`);
        addTag(layer, state, x, area.y + area.height + 33, text, all);
      } else if (!isBelowTaken) {
        const below = overview.box.y + overview.box.height + 40;
        const rim = overview.box.y + overview.box.height;
        addPath(layer, `stem ${state}`, `M${x} ${area.y + area.height}V${rim}`);
        addPath(behind, `stem ${state}`, `M${x} ${rim}V${below}`);
        addTag(layer, state, x, below, text, all);
        isBelowTaken = true;
      }
    }
  }

  drawLegend(list) {
    const {picture} = this;
    const present =
        new Set(this.panels.flatMap(({raster}) => raster.cells.map(cell => cell.state)));
    for (const state of ['once', 'many', 'outside', 'never', 'unknown']) {
      if (!present.has(state) && !picture.totals?.[state]) continue;
      const item = add(list, 'li');
      const swatch = add(item, 'svg', {'viewBox': '0 0 16 16', 'aria-hidden': 'true'});
      addPath(swatch, fillOf(picture, state), 'M0 0h16v16h-16z');
      item.append(
          picture.labels[state] + (picture.totals ? `: ${digits(picture.totals[state])}` : ''));
    }
  }

  caveats() {
    const {overview, caveats, rowLength, isAssumed} = this.picture;
    const widest = edges => Math.max(...edges.slice(1).map((edge, at) => edge - edges[at]));
    const cell = (rowLength ? [overview.columnEdges, overview.rowEdges] : [overview.columnEdges])
                     .map(edges => digits(widest(edges)))
                     .join(' × ');
    const stands = `a cell of the overview stands for up to ${cell} elements and shows`;
    const detail = {
      summarised: `Summarised: ${stands} the worst of them; blocks are outlined no finer.`,
      sampled: `Sampled: ${stands} only the first, so faults between those are not seen.`,
    }[overview.detail];
    const hasUnknown =
        this.panels.some(({raster}) => raster.cells.some(({state}) => state === 'unknown'));
    return [
      isAssumed ? 'No launch is in sight: only the first threads are drawn.' :
                  `Launched with ${launchTitle(this.picture)}.`,
      detail,
      hasUnknown && 'An unknown cell may or may not be touched: the analysis cannot tell.',
      ...caveats,
    ].filter(Boolean);
  }

  choose(panel, at) {
    panel.chosen = at;
    const box = panel.boxOf(at);
    this.pointer.replaceChildren();
    const [overview] = this.panels;
    const cell = panel.raster.cells[at];
    this.launch?.point(this.pointer, cell, overview.boxOf(overview.cellOf(cell.element)));
    addPath(this.pointer, 'cursor-halo', outline(box));
    addPath(this.pointer, 'cursor', outline(box));
    this.readout.textContent = describeCell(this.picture, panel.raster, at);
  }

  listenTo(panel) {
    const {group, raster} = panel;
    panel.chosen = panel.cellOf(this.picture.focus);
    for (const kind of ['pointermove', 'pointerdown']) {
      group.addEventListener(kind, ({clientX, clientY}) => {
        const point =
            new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
        this.choose(panel, panel.cellUnder(point));
      });
    }
    group.addEventListener('focus', () => this.choose(panel, panel.chosen));
    group.addEventListener('keydown', event => {
      const [column, row] =
          [panel.chosen % raster.columns, Math.floor(panel.chosen / raster.columns)];
      const [across, down] =
          (MOVES[event.key] ?? [0, 0]).map(step => step * (event.shiftKey ? 8 : 1));
      const jumps = {
        Home: 0,
        End: raster.cells.length - 1,
        Escape: panel.cellOf(this.picture.focus)
      };
      if (event.altKey || event.ctrlKey || event.metaKey ||
          !(event.key in MOVES || event.key in jumps))
        return;
      event.preventDefault();
      this.choose(panel, jumps[event.key] ?? panel.cellAt(column + across, row + down));
    });
  }
}
