//! Text levels made from a seed. Each is laid out along a route, with much that leads nowhere.

use crate::sketch::Sketch;

/// Ledges over spikes, to the right and then back above them to the left.
pub fn room(seed: u64) -> String {
    let mut sketch = Sketch::new(seed, 40, 23, b'.');
    sketch.fill(0, 22, 40, 1, b'#');
    sketch.fill(3, 21, 37, 1, b'^');
    sketch.put(1, 21, b'@');
    for (highest, lowest) in [(19, 20), (6, 9)] {
        let mut column = 3;
        while column < 34 {
            let (row, width) = (sketch.between(highest, lowest), sketch.between(1, 3));
            sketch.fill(column, row, width, 1, b'#');
            column += width + sketch.between(2, 4);
        }
    }
    (9..=18).step_by(3).for_each(|row| sketch.fill(37, row, 3, 1, b'='));
    sketch.fill(0, 12, 36, 1, b'#');
    sketch.fill(0, 11, 36, 1, b'^');
    sketch.fill(0, 7, 2, 1, b'#');
    sketch.put(0, 6, b'G');
    sketch.text()
}

/// Floors three rows apart, each with one hole, on alternate sides.
pub fn climb(seed: u64, height: usize) -> String {
    let mut sketch = Sketch::new(seed, 40, height, b'.');
    sketch.fill(0, height - 1, 40, 1, b'#');
    for (floor, row) in (2..height - 3).rev().step_by(3).enumerate() {
        sketch.fill(0, row, 40, 1, b'#');
        let (hole, width, spikes) = (sketch.between(1, 8), sketch.between(2, 3), sketch.between(13, 25));
        sketch.fill(if floor % 2 == 0 { 37 - hole } else { hole }, row, width, 1, b'.');
        sketch.fill(spikes, row + 2, 1, 1, b'^');
    }
    sketch.put(1, height - 2, b'@');
    sketch.put(20, 0, b'G');
    sketch.text()
}

/// A maze with one way between any two chambers, and ladders or one-way floors in its shafts.
pub fn maze(seed: u64, across: usize, down: usize) -> String {
    let mut sketch = Sketch::new(seed, 4 * across + 1, 3 * down + 1, b'#');
    let mut visited = vec![vec![false; across]; down];
    let mut path = vec![(0_usize, down - 1)];
    let mut shafts = Vec::new();
    while let Some(&(x, y)) = path.last() {
        visited[y][x] = true;
        sketch.fill(4 * x + 1, 3 * y + 1, 3, 2, b'.');
        let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        let open: Vec<_> = beside.into_iter().filter(|&(x, y)| x < across && y < down && !visited[y][x]).collect();
        if open.is_empty() {
            path.pop();
            continue;
        }
        let next = open[sketch.between(0, open.len() - 1)];
        if next.1 == y {
            sketch.fill(4 * x.max(next.0), 3 * y + 1, 1, 2, b'.');
        } else {
            shafts.push((4 * x + 2, 3 * y.max(next.1)));
        }
        path.push(next);
    }
    for (column, row) in shafts {
        if sketch.between(0, 1) == 0 { sketch.fill(column, row, 1, 3, b'H') } else { sketch.put(column, row, b'=') }
    }
    sketch.put(1, 3 * down - 1, b'@');
    sketch.put(4 * across - 1, 2, b'G');
    sketch.text()
}

/// A long run over pits and steps, past about 30 walkers.
pub fn run(seed: u64) -> String {
    let mut sketch = Sketch::new(seed, 300, 14, b'.');
    sketch.fill(0, 12, 6, 2, b'#');
    sketch.put(1, 11, b'@');
    let mut column = 6;
    while column < 290 {
        let (row, width) = (sketch.between(10, 13), sketch.between(4, 10));
        sketch.fill(column, row, width, 14, b'#');
        sketch.put(column + width / 2, row - 1, b'e');
        column += width + sketch.between(0, 5);
    }
    sketch.fill(290, 12, 10, 2, b'#');
    sketch.put(299, 11, b'G');
    sketch.text()
}

const MACHINES: &str = r#"+++
[tuning]
dash = DASH
wall_jump = WALL_JUMP
[legend]
F = { kind = "platform", to = [19, 0], period = 6.5, wait = 0.4 }
A = { kind = "platform", to = [12, 0], period = 5, size = [2, 0.5] }
B = { kind = "platform", to = [-12, 0], period = 4.3, size = [2, 0.5] }
L = { kind = "platform", to = [0, -9], period = 5.5, phase = 0.2, oneway = true }
R = { kind = "platform", path = [[0, -8], [14, -8], [14, 0]], period = 9 }
S = { kind = "spring", height = 8 }
c = "crumble"
T = "sentry"
k = "key"
D = { kind = "door", size = [1, 60] }
f = { kind = "flock", to = [-9, 0], tag = "lamp" }
E = { kind = "door", size = [1, 60], tag = "lamp" }
+++
"#;

/// Nine obstacles in a row, such as ferries, lifts, springs, crumbling blocks, sentries and doors.
pub fn machines(seed: u64) -> String {
    let mut sketch = Sketch::new(seed, 330, 60, b'.');
    let (dash, wall_jump) = (seed % 3 == 1, seed % 3 == 2);
    let (mut x, mut y, mut locks) = (6, 50, vec![(b'k', b'D'), (b'f', b'E')]);
    sketch.fill(0, y, x, 60, b'#');
    sketch.put(1, y - 1, b'@');
    for _ in 0..9 {
        // Each gives its width, and how far the ground beyond it is higher.
        let (width, rise) = match sketch.between(0, 8) {
            0 => sketch.lay(&[(x, y, b'F')], (22, 0)),
            1 => sketch.lay(&[(x, y, b'A'), (x + 28, y, b'B')], (30, 0)),
            2 if y > 20 => sketch.lay(&[(x, y, b'L')], (3, 10)),
            3 if y > 20 => sketch.lay(&[(x - 1, y - 1, b'S')], (4, 7)),
            4 => {
                sketch.lay(&[(x + 4, y, b'c'), (x + 9, y - 1, b'c'), (x + 14, y, b'c'), (x + 9, y - 5, b'T')], (19, 0))
            }
            5 if y > 20 => {
                sketch.fill(x + 8, y - 6, 1, 60, b'^');
                sketch.lay(&[(x, y, b'R')], (17, 0))
            }
            6 if dash => (12, 0),
            6 if wall_jump && y > 20 => {
                sketch.fill(x - 4, y - 12, 1, 9, b'#');
                (0, 11)
            }
            7 if let Some((key, door)) = locks.pop() => {
                sketch.fill(x, y, 20, 60, b'#');
                sketch.fill(x + 16, y - 9, 1, 9, b'H');
                sketch.fill(x + 2, y - 9, 14, 1, b'#');
                let key = if key == b'k' { (x + 2, y - 10, key) } else { (x + 11, y - 11, key) };
                sketch.lay(&[key, (x + 19, 0, door), (x + 6, y - 10, b'e')], (20, 0))
            }
            _ => {
                sketch.fill(x, y, 16, 60, b'#');
                sketch.fill(x, y - 4, 16, 1, b'#');
                sketch.fill(x + 8, 0, 1, y - 4, b'#');
                sketch.lay(&[(x + 5, y - 1, b'e'), (x + 8, y - 1, b'^'), (x + 11, y - 1, b'e')], (16, 0))
            }
        };
        (x, y) = (x + width + 5, y - rise);
        sketch.fill(x - 5, y, 5, 60, b'#');
    }
    sketch.put(x - 1, y - 1, b'G');
    sketch.rows.iter_mut().for_each(|row| row.truncate(x));
    MACHINES.replace("DASH", &dash.to_string()).replace("WALL_JUMP", &wall_jump.to_string()) + &sketch.text()
}
