// Steps one slab of some boards. step.py fills in the rest, and describes the method.
// A slab is indexed [board, row, plane, word], and a word has 32 cells, the leftmost lowest.

struct Arguments {
    first_group: i32,
    boards: i32,
    width: i32,
    height: i32,
    words: i32,
    // The board's row at which this slab starts, and the rows of it and of those beside it.
    top: i32,
    rows: i32,
    rows_above: i32,
    rows_below: i32,
    // A job is `span` words of `strip_rows` rows of one board.
    span: i32,
    columns: i32,
    strip_rows: i32,
    strips: i32,
}

@group(0) @binding(0) var<uniform> given: Arguments;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;
@group(0) @binding(2) var<storage, read> own: array<u32>;
$more_bindings

const PLANES = $planes;
const WORDS = $words;
const DEPTH = $depth;
const WRAPS_X = $wraps_x;
const WRAPS_Y = $wraps_y;
const HAS_WHOLE_WORDS = $has_whole_words;

// Where a row's first plane starts, in the slab above (-1), this one (0) or the one below (1).
struct Line {
    slab: i32,
    start: i32,
}

// Drivers differ on the remainder of a negative number, so none is ever taken.
fn wrapped(number: i32, period: i32) -> i32 {
    if number < 0 {
        return period - 1 - (-number - 1) % period;
    }
    return number % period;
}

fn line_of(board: i32, y: i32) -> Line {
    var slab = 0;
    var row = y;
    if y < 0 {
        slab = -1;
        row = wrapped(y, given.rows_above);
    } else if y >= given.rows {
        slab = 1;
        row = wrapped(y - given.rows, given.rows_below);
    }
    return Line(slab, (board * given.rows + row) * PLANES * given.words);
}

fn stored(line: Line, plane: i32, word: i32) -> u32 {
    let index = line.start + plane * given.words + word;
    $other_slabs
    return own[index];
}

// The bits of a word that lie on the board.
fn inside(word: i32) -> u32 {
    let cells = clamp(given.width - 32 * word, 0, 32);
    return select(0xffffffffu >> u32(32 - cells), 0u, word < 0 || cells == 0);
}

// The bits that can be alive: past a dead edge, none.
fn live_columns(word: i32) -> u32 {
    return select(inside(word), 0xffffffffu, WRAPS_X);
}

fn live_row(y: i32) -> u32 {
    return select(0u, 0xffffffffu, WRAPS_Y || (given.top + y >= 0 && given.top + y < given.height));
}

fn odd_row(y: i32) -> u32 {
    return 0u - u32((given.top + y) & 1);
}

// The column of the board at which a word's cells start.
fn column_of(word: i32) -> i32 {
    if WRAPS_X {
        return wrapped(32 * word, given.width);
    }
    return 32 * clamp(word, 0, given.words - 1);
}

// The 32 cells from a column on.
fn cells_from(line: Line, plane: i32, x: i32) -> u32 {
    let word = x >> 5u;
    var cells = stored(line, plane, word);
    if !WRAPS_X || HAS_WHOLE_WORDS {
        return cells;
    }
    let skipped = u32(x & 31);
    cells >>= skipped;
    if skipped != 0u && word + 1 < given.words {
        cells |= stored(line, plane, word + 1) << (32u - skipped);
    }
    let before_edge = u32(given.width - x);
    if before_edge < 32u {
        cells |= stored(line, plane, 0) << before_edge;
    }
    // A very narrow torus comes round several times in a word.
    let width = u32(given.width);
    if width < 32u {
        cells |= cells << width;
        cells |= select(0u, cells << (2u * width), width < 16u);
        cells |= select(0u, cells << (4u * width), width < 8u);
        cells |= select(0u, cells << (8u * width), width < 4u);
        cells |= select(0u, cells << (16u * width), width < 2u);
    }
    return cells;
}

// Step WORDS words from `left` on down one strip, and store those from `first` up to `end`.
fn walk(job: i32, left: i32, first: i32, end: i32) {
    let board = job / given.columns / given.strips;
    let top = job / given.columns % given.strips * given.strip_rows;
    let bottom = min(top + given.strip_rows, given.rows);
$walk
}

$main
