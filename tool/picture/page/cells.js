// A picture's data, as PictureJson.cpp writes it, and the words for it.

const STATES = ['never', 'once', 'many', 'outside', 'unknown', 'beyond'];
const CROWDS = ['box', 'counted', 'at least'];

const digits = number => number.toLocaleString('en');
const counted = (count, noun) => `${digits(count)} ${noun}${count === 1 ? '' : 's'}`;
const volumeOf = extents => extents[0] * extents[1] * extents[2];
const axesInUse = extents => Math.max(extents.findLastIndex(extent => extent !== 1), 0) + 1;
const shapeOf = extents => extents.slice(0, axesInUse(extents)).map(digits).join(' × ');

function readRaster({detail, rowEdges, columnEdges, runs}) {
  const cells = [];
  const numbers = [0, 0, 0, 0, 0, 0];
  for (const [count, ...steps] of runs) {
    for (let round = 0; round < count; ++round) {
      steps.forEach((step, at) => numbers[at] += step);
      const [element, state, threads, crowd, first, span] = numbers;
      cells.push({
        element,
        state: STATES[state],
        threads,
        crowd: CROWDS[crowd],
        first,
        last: first + span
      });
    }
  }
  const [rows, columns] = [rowEdges.length - 1, columnEdges.length - 1];
  return {detail, rowEdges, columnEdges, cells, rows, columns};
}

function readPicture(json) {
  const picture = JSON.parse(json);
  if (!picture.overview) return picture;
  const [never, once, many] = picture.labels;
  const [overview, closeUp] =
      [picture.overview, picture.closeUp].map(raster => raster && readRaster(raster));
  const blocks = new Set([...overview.cells, ...closeUp?.cells ?? []]
                             .filter(cell => cell.threads > 0)
                             .flatMap(cell => [cell.first, cell.last])
                             .map(thread => blockNumberOf(picture, thread)));
  return {
    ...picture,
    fault: STATES[picture.fault],
    labels: {
      never,
      once,
      many,
      outside: `${picture.participle} outside the ${
          picture.sizing === 'inferred' ? 'inferred size' : 'buffer'}`,
      unknown: 'unknown',
      beyond: 'outside the buffer and untouched',
    },
    totals:
        picture.totals && Object.fromEntries(STATES.map((key, at) => [key, picture.totals[at]])),
    overview,
    closeUp,
    // The block that all cells' threads are in, if there is just one.
    onlyBlock: blocks.size === 1 && coordinatesOf([...blocks][0], picture.grid),
  };
}

/** The states to call out. Threads that crowd onto some elements often leave the rest untouched. */
function faultsOf({fault, totals}) {
  const isMostlyMissed = fault === 'many' && totals?.never > totals?.once;
  return new Set([fault, 'outside', 'many', ...isMostlyMissed ? ['never'] : []]);
}

const fillOf = (picture, state) => faultsOf(picture).has(state) ? `${state} at-fault` : state;

const blockNumberOf = (picture, thread) => Math.floor(thread / volumeOf(picture.block));

function coordinatesOf(number, [width, height]) {
  return [
    number % width, Math.floor(number / width) % height, Math.floor(number / (width * height))
  ];
}

function threadAt(picture, number) {
  return {
    block: coordinatesOf(blockNumberOf(picture, number), picture.grid),
    thread: coordinatesOf(number % volumeOf(picture.block), picture.block),
  };
}

/** "3", "(1, 2)", or from one position to another, "(1, 0–15)". */
function positionName(extents, from, to = from) {
  const parts = from.slice(0, axesInUse(extents))
                    .map((low, axis) => low === to[axis] ? `${low}` : `${low}–${to[axis]}`);
  return parts.length === 1 ? parts[0] : `(${parts.join(', ')})`;
}

function threadName(picture, from, to = from) {
  return `block ${positionName(picture.grid, from.block, to.block)}, ` +
      `thread ${positionName(picture.block, from.thread, to.thread)}`;
}

function threadsOf(picture, cell) {
  const [first, last] = [threadAt(picture, cell.first), threadAt(picture, cell.last)];
  const isOpen = cell.crowd === 'at least';
  if (cell.threads === 1)
    return threadName(picture, first) + (isOpen ? ', and perhaps others' : '');
  const count = `${isOpen ? 'at least ' : ''}${digits(cell.threads)} threads`;
  if (cell.crowd === 'box') return `${count}: ${threadName(picture, first, last)}`;
  return `${count}: ${threadName(picture, first)} ${cell.threads === 2 ? 'and' : '…'} ` +
      threadName(picture, last);
}

function describeCell(picture, raster, at) {
  const cell = raster.cells[at];
  const meaning = cell.state === 'unknown' ? 'unknown' : picture.labels[cell.state];
  const threads = cell.threads > 0 ? threadsOf(picture, cell) : '';
  // The elements of a picture with no participle are a block's threads.
  if (!picture.participle)
    return `thread ${positionName(picture.block, threadAt(picture, cell.element).thread)}: ${
        meaning}`;
  const row = Math.floor(cell.element / picture.rowLength);
  const place =
      picture.rowLength ? ` (row ${row}, column ${cell.element - row * picture.rowLength})` : '';
  const span = (edges, index) => edges[index + 1] - edges[index];
  const elements = span(raster.rowEdges, Math.floor(at / raster.columns)) *
      span(raster.columnEdges, at % raster.columns);
  return `${picture.name}[${cell.element}]${place}` +
      `${elements > 1 ? `, for ${digits(elements)} elements` : ''}: ${meaning}` +
      (threads && ` — ${threads}`);
}
