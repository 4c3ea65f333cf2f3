// One raster of a picture: its cells, the blocks over them, and the buffer's edge.

class RasterPanel {
  constructor(svg, picture, raster, box, title) {
    Object.assign(this, {picture, raster, box});
    this.cellWidth = box.width / raster.columns;
    this.cellHeight = box.height / raster.rows;
    this.hasRoomyCells =
        raster.detail === 'exact' && Math.min(this.cellWidth, this.cellHeight) >= 24;
    this.isLine = picture.rowLength === 0;
    addText(svg, 'title', box.x, box.y - (this.isLine ? 28 : 10), title);
    this.group = add(svg, 'g', {
      'class': 'cells',
      'tabindex': 0,
      'role': 'application',
      'aria-label': `${title}. The arrow keys move between cells.`,
    });
    const edge = this.borders((column, row) => this.isInBuffer(column, row));
    addPath(this.group, 'pane', outline(box));
    // Half of it is under the cells, so that it hides no thin row.
    addPath(this.group, `buffer wide ${picture.sizing}-size`, edge);
    this.drawStates();
    if (raster.detail === 'exact' && Math.min(this.cellWidth, this.cellHeight) >= 4)
      addPath(this.group, 'fine', divisions(box, raster.columns, raster.rows));
    this.drawBlocks();
    addPath(this.group, `buffer ${this.isLine ? '' : 'thin '}${picture.sizing}-size`, edge);
    // A thin strip of dots alone is easily overlooked.
    if (faultsOf(picture).has('never'))
      addPath(
          this.group, 'gap',
          this.borders((column, row) => raster.cells[this.cellAt(column, row)].state === 'never'));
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
    return within(row, this.raster.rows) * this.raster.columns +
        within(column, this.raster.columns);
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

  /** Also for a column or a row just off the raster. */
  isInBuffer(column, row) {
    const {rowLength, size} = this.picture;
    const [x, y] = [[this.raster.columnEdges, column], [this.raster.rowEdges, row]].map(
        ([edges, at]) => at < 0 ? edges[0] - 1 : edges[at]);
    const element = y * rowLength + x;
    return (this.isLine ? y === 0 : x >= 0 && x < rowLength) && element >= 0 && element < size;
  }

  /** Lines between neighbours whose keys differ. */
  borders(keyAt) {
    const {columns, rows} = this.raster;
    let d = '';
    for (let row = 0; row <= rows; ++row) {
      for (let column = 0; column <= columns; ++column) {
        const corner =
            `M${this.box.x + column * this.cellWidth} ${this.box.y + row * this.cellHeight}`;
        if (row < rows && keyAt(column, row) !== keyAt(column - 1, row))
          d += `${corner}v${this.cellHeight}`;
        if (column < columns && keyAt(column, row) !== keyAt(column, row - 1))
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
      addPath(this.group, fillOf(this.picture, state), d);
  }

  /** A cell counts as its first thread's block's. */
  drawBlocks() {
    const {picture, raster} = this;
    const blockOf = cell => cell.threads > 0 && blockNumberOf(picture, cell.first) + 1;
    const stretches = [...this.stretches(blockOf)].filter(({key}) => key);
    const cells = stretches.reduce((sum, {length}) => sum + length, 0);
    const blockAt = (column, row) => blockOf(raster.cells[this.cellAt(column, row)]);
    const isDense = cells < 2 * stretches.length;
    if (isDense && raster.detail === 'sampled') return;
    addPath(this.group, isDense ? 'blocks dense' : 'blocks', this.borders(blockAt));
    const named = new Set();
    for (const {key, begin, length} of stretches) {
      const box = this.boxOf(begin, length);
      const position = positionName(picture.grid, coordinatesOf(key - 1, picture.grid));
      const name =
          [`block ${position}`, position].find(text => widthOfText(text, 12) + 6 < box.width);
      if (name && this.isLine) {
        addPath(this.group, 'blocks', `M${box.x + 1} ${box.y - 3}v-4h${box.width - 2}v4`);
        addText(this.group, 'middle', centreOf(box)[0], box.y - 11, name);
      } else if (name && !named.has(key) && !this.hasRoomyCells) {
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
    if (!this.hasRoomyCells) return;
    this.raster.cells.forEach((cell, at) => {
      let label = cell.state === 'unknown' ? '?' : '';
      if (cell.threads > 1)
        label = `×${cell.threads}${cell.crowd === 'at least' ? '+' : ''}`;
      else if (cell.threads === 1 && !label)
        label = threadAt(this.picture, cell.first)
                    .thread.slice(0, axesInUse(this.picture.block))
                    .join();
      const [x, y] = centreOf(this.boxOf(at));
      if (!label || widthOfText(label, 9) > this.cellWidth) return;
      if (cell.state !== 'once' || this.picture.fault === 'once')
        addPath(
            this.group, 'blank',
            outline(
                {x: x - this.cellWidth / 2 + 2, y: y - 7, width: this.cellWidth - 4, height: 14}));
      addText(this.group, label.length > 3 ? 'middle tiny' : 'middle small', x, y + 4, label);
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
      return chosen.map(
          at =>
              [(at + 0.5) * step,
               at === last && !wanted.includes(at) ? edges[at + 1] - 1 : edges[at]]);
    };
    const columns = [focus % raster.columns, raster.columnEdges.indexOf(0)];
    const room = widthOfText(`${raster.columnEdges.at(-1)}`, 12) + 8;
    for (const [x, number] of marks(raster.columnEdges, columns, this.cellWidth, 1.5 * room)) {
      const half = widthOfText(`${number}`, 12) / 2;
      const within = Math.min(Math.max(x, half - 8), box.width + 8 - half);
      addText(this.group, 'axis middle haloed', box.x + within, box.y + box.height + 17, number);
    }
    if (this.isLine) {
      addText(
          this.group, 'axis end', box.x - 16, box.y + box.height + 16,
          picture.participle ? 'index' : '');
      if (this.hasRoomyCells)
        addText(this.group, 'axis end', box.x - 16, centreOf(box)[1] + 4, 'thread');
      return;
    }
    const rows = [Math.floor(focus / raster.columns)];
    for (const [y, number] of marks(raster.rowEdges, rows, this.cellHeight, 12))
      addText(this.group, 'axis end', box.x - 6, box.y + y + 4, number);
  }
}
