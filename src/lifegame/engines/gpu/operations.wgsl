// The small shaders that copy, count and compare cells. fields.py cuts this file at each ----, and
// puts this first part before each of the others. A slab is indexed [board, row, plane, word].

@group(0) @binding(0) var<uniform> given: Arguments;
@group(0) @binding(2) var<storage, read> cells: array<u32>;

// The thread's number. Each shader leaves out those from `given.threads` on.
fn number_of(thread: vec3<u32>, groups: vec3<u32>) -> i32 {
    return i32(thread.y * groups.x * 256u + thread.x);
}

fn live_bits(row: i32, word: i32, planes: i32, words: i32) -> u32 {
    var bits = 0u;
    for (var plane = 0; plane < planes; plane++) {
        bits |= cells[(row * planes + plane) * words + word];
    }
    return bits;
}

---- copy
// A rectangle of words, `across` wide, from one slab to another.

struct Arguments { threads: i32, across: i32, first: i32, words: i32, to_first: i32, to_words: i32 }
@group(0) @binding(1) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let number = number_of(id, groups);
    if number < given.threads {
        let line = number / given.across;
        let word = number % given.across;
        result[given.to_first + line * given.to_words + word] = cells[given.first + line * given.words + word];
    }
}

---- survey
// A slab's population, and how far its cells reach left, up, right and down. Each is found as a
// maximum, so the first two are stored inverted. A thread takes a column of 32 words.

struct Arguments { threads: i32, rows: i32, planes: i32, words: i32 }
@group(0) @binding(1) var<storage, read_write> result: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let number = number_of(id, groups);
    if number >= given.threads {
        return;
    }
    let word = number % given.words;
    let top = number / given.words * 32;
    var population = 0u;
    var columns = 0u;
    var rows = 0u;
    for (var row = top; row < min(top + 32, given.rows); row++) {
        let bits = live_bits(row, word, given.planes, given.words);
        population += countOneBits(bits);
        columns |= bits;
        rows |= u32(bits != 0u) << u32(row - top);
    }
    if population != 0u {
        atomicAdd(&result[0], population);
        atomicMax(&result[1], ~(32u * u32(word) + firstTrailingBit(columns)));
        atomicMax(&result[2], ~(u32(top) + firstTrailingBit(rows)));
        atomicMax(&result[3], 32u * u32(word) + firstLeadingBit(columns));
        atomicMax(&result[4], u32(top) + firstLeadingBit(rows));
    }
}

---- count
// Adds a slab's cells to the counts of pixels that are `side` cells wide, up to 64. The first
// pixel starts at the slab's column `left` and row `top`. A thread takes one word in a row of pixels.

struct Arguments {
    threads: i32, rows: i32, planes: i32, words: i32,
    side: i32, left: i32, top: i32, pixels_across: i32, first_pixel_row: i32, across: i32,
}
@group(0) @binding(1) var<storage, read_write> result: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let number = number_of(id, groups);
    if number >= given.threads {
        return;
    }
    let word = given.left / 32 + number % given.across;
    let pixel_row = given.first_pixel_row + number / given.across;
    let top = given.top + pixel_row * given.side;
    for (var bit = 0; bit < 32; bit += given.side) {
        let x = 32 * word + bit - given.left;
        if x < 0 || x >= given.pixels_across * given.side {
            continue;
        }
        var count = 0u;
        for (var row = max(top, 0); row < min(top + given.side, given.rows); row++) {
            let bits = live_bits(row, word, given.planes, given.words) >> u32(bit);
            count += countOneBits(bits & (0xffffffffu >> u32(32 - min(given.side, 32))));
        }
        if count != 0u {
            atomicAdd(&result[pixel_row * given.pixels_across + x / given.side], count);
        }
    }
}

---- compare
// Marks each board that differs between two slabs, from the result's entry `first` on.

struct Arguments { threads: i32, board_words: i32, first: i32 }
@group(0) @binding(1) var<storage, read_write> result: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read> others: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let number = number_of(id, groups);
    if number < given.threads && cells[number] != others[number] {
        atomicStore(&result[given.first + number / given.board_words], 1u);
    }
}

---- select
// Copies each board whose label is the wanted one.

struct Arguments { threads: i32, board_words: i32, wanted: i32 }
@group(0) @binding(1) var<storage, read_write> result: array<u32>;
@group(0) @binding(3) var<storage, read> labels: array<i32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let number = number_of(id, groups);
    if number < given.threads && labels[number / given.board_words] == given.wanted {
        result[number] = cells[number];
    }
}
