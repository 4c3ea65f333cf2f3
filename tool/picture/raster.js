// One raster of a picture: its cells, the blocks over them, and the buffer's edge.

class RasterPanel {
  constructor(svg, picture, raster, box, title) {
    Object.assign(this, {picture, raster, box});
    this.cellWidth = box.width / raster.columns;
    this.cellHeight = box.height / raster.rows;
    this.isLine = picture.rowLength === 0;
    addText(svg, 'title', box.x, box.y - (this.isLine ? 28 : 10), title);
    this.group = add(svg, 'g', {
      'class': 'cells',
      'tabindex': 0,
      'role': 'application',
      'aria-label': `${title}. The arrow keys move between cells.`,
    });
    addPath(this.group, 'pane', outline(box));
    this.drawStates();
    if (raster.detail === 'exact' && Math.min(this.cellWidth, this.cellHeight) >= 4)
      addPath(this.group, 'fine', divisions(box, raster.columns, raster.rows));
    this.drawBlocks();
    const isInside = cell => cell.element >= 0 && cell.element < picture.size;
    addPath(this.group, `buffer ${picture.sizing}-size`, this.borders(isInside, raster !== picture.closeUp));
    this.drawCellLabels();
    this.drawAxes();
  }

  boxOf(at, columns = 1, rows = 1) {
    return {
      x: this.box.x + at % this.raster.columns * this.cellWidth,
      y: this.box.y + Math.floor(at / this.raster.columns) * this.cellHeight,
      width: this.cellWidth * columns,
      height: this.cellHeight * rows,
    };
  }

  /** The cell in that column and row, or the nearest one. */
  cellAt(column, row) {
    const within = (value, count) => Math.min(Math.max(Math.floor(value), 0), count - 1);
    return within(row, this.raster.rows) * this.raster.columns + within(column, this.raster.columns);
  }

  cellUnder({x, y}) {
    return this.cellAt((x - this.box.x) / this.cellWidth, (y - this.box.y) / this.cellHeight);
  }

  cellOf(element) {
    const row = this.isLine ? 0 : Math.floor(element / this.picture.rowLength);
    const indexIn = (edges, value) => edges.findLastIndex(edge => edge <= value);
    return this.cellAt(
        indexIn(this.raster.columnEdges, element - row * this.picture.rowLength),
        indexIn(this.raster.rowEdges, row));
  }

  /** The smallest box around these cells. */
  around(cells) {
    const {columns} = this.raster;
    const [left, right] = [Math.min, Math.max].map(end => end(...cells.map(at => at % columns)));
    const [top, bottom] = [cells[0], cells.at(-1)].map(at => Math.floor(at / columns));
    return this.boxOf(top * columns + left, right - left + 1, bottom - top + 1);
  }

  /** The stretches of each row whose cells have one key. */
  * stretches(keyOf) {
    const {cells, columns} = this.raster;
    for (let begin = 0, end = 1; begin < cells.length; ++end) {
      if (end % columns !== 0 && keyOf(cells[end]) === keyOf(cells[begin])) continue;
      yield {key: keyOf(cells[begin]), begin, length: end - begin};
      begin = end;
    }
  }

  /** Lines between neighbours whose keys differ; beyond the raster, the key is false. */
  borders(keyOf, includesRim) {
    const {cells, columns, rows} = this.raster;
    const keyAt = (column, row) =>
        column >= 0 && column < columns && row >= 0 && row < rows &&
        keyOf(cells[row * columns + column]);
    const inset = includesRim ? 0 : 1;
    let d = '';
    for (let row = 0; row <= rows; ++row) {
      for (let column = 0; column <= columns; ++column) {
        const corner = `M${this.box.x + column * this.cellWidth} ${this.box.y + row * this.cellHeight}`;
        if (column >= inset && column <= columns - inset && keyAt(column, row) !== keyAt(column - 1, row))
          d += `${corner}v${this.cellHeight}`;
        if (row >= inset && row <= rows - inset && keyAt(column, row) !== keyAt(column, row - 1))
          d += `${corner}h${this.cellWidth}`;
      }
    }
    return d;
  }

  drawStates() {
    const paths = {};
    for (const {key, begin, length} of this.stretches(cell => cell.state))
      paths[key] = (paths[key] ?? '') + outline(this.boxOf(begin, length));
    for (const [state, d] of Object.entries(paths))
      addPath(this.group, state === this.picture.fault ? `${state} at-fault` : state, d);
  }

  /** A cell counts as its first thread's block's. */
  drawBlocks() {
    const {picture, raster} = this;
    const blockOf = cell => cell.threads > 0 && blockNumberOf(picture, cell.first) + 1;
    const stretches = [...this.stretches(blockOf)].filter(({key}) => key);
    const cells = stretches.reduce((sum, {length}) => sum + length, 0);
    // Where each cell is another block's, lines would show the cells and not the blocks.
    if (raster.detail !== 'exact' && cells < 2 * stretches.length) return;
    addPath(this.group, 'blocks', this.borders(blockOf, false));
    const named = new Set();
    for (const {key, begin, length} of stretches) {
      const box = this.boxOf(begin, length);
      const position = positionName(picture.grid, coordinatesOf(key - 1, picture.grid));
      const name = [`block ${position}`, position].find(text => widthOfText(text, 12) + 6 < box.width);
      if (name && this.isLine) {
        addPath(this.group, 'blocks', `M${box.x + 1} ${box.y - 3}v-4h${box.width - 2}v4`);
        addText(this.group, 'middle', centreOf(box)[0], box.y - 11, name);
      } else if (name && !named.has(key)) {
        let rows = 1;
        while (blockOf(raster.cells[begin + rows * raster.columns] ?? {}) === key) ++rows;
        const [x, y] = centreOf(this.boxOf(begin, length, rows));
        if (rows * this.cellHeight < 30) continue;
        addText(this.group, 'middle haloed', x, y + 4, name);
        named.add(key);
      }
    }
  }

  /** In a cell with room for it: its thread, or how many there are. */
  drawCellLabels() {
    if (this.raster.detail !== 'exact' || Math.min(this.cellWidth, this.cellHeight) < 24) return;
    this.raster.cells.forEach((cell, at) => {
      let label = cell.state === 'unknown' ? '?' : '';
      if (cell.threads > 1)
        label = `×${cell.threads}${cell.crowd === 'at least' ? '+' : ''}`;
      else if (cell.threads === 1 && !label)
        label = threadAt(this.picture, cell.first).thread.slice(0, axesInUse(this.picture.block)).join();
      const [x, y] = centreOf(this.boxOf(at));
      if (label && widthOfText(label, 11) <= this.cellWidth + 2)
        addText(this.group, 'middle haloed small', x, y + 4, label);
    });
  }

  /** Numbers the focus, the ends, and the buffer's own ends, as far as there is room. */
  drawAxes() {
    const {box, raster, picture} = this;
    const focus = this.cellOf(picture.focus);
    const marks = (edges, wanted, step, room) => {
      const chosen = [];
      const last = edges.length - 2;
      for (const at of [...wanted, 0, last]) {
        if (at >= 0 && at <= last && chosen.every(other => Math.abs(other - at) * step >= room))
          chosen.push(at);
      }
      return chosen.map(at => [(at + 0.5) * step, at === last && !wanted.includes(at) ? edges[at + 1] - 1 : edges[at]]);
    };
    const columns = [focus % raster.columns, raster.columnEdges.indexOf(0)];
    const room = widthOfText(`${raster.columnEdges.at(-1)}`, 12) + 8;
    for (const [x, number] of marks(raster.columnEdges, columns, this.cellWidth, room))
      addText(this.group, 'axis middle', box.x + x, box.y + box.height + 16, number);
    if (this.isLine) return;
    const rows = [Math.floor(focus / raster.columns)];
    for (const [y, number] of marks(raster.rowEdges, rows, this.cellHeight, 12))
      addText(this.group, 'axis end', box.x - 6, box.y + y + 4, number);
  }
}
